import type { ComponentChildren } from "preact";

export interface Column<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  isNumber?: boolean;
}

interface Props<Row> {
  title: string;
  rows: readonly Row[];
  columns: Column<NoInfer<Row>>[];
  isMuted?(row: NoInfer<Row>): boolean;
}

/** A compact table under a heading; nothing if it has no rows. */
export function Figures<Row>({ title, rows, columns, isMuted }: Props<Row>) {
  if (rows.length === 0) return null;
  const align = ({ isNumber }: Column<Row>) => (isNumber ? "number" : undefined);
  return (
    <details open>
      <summary>{title}</summary>
      <div class="figures">
        <table aria-label={title}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.title} scope="col" class={align(column)}>
                  {column.title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index} class={isMuted?.(row) ? "absent" : undefined}>
                {columns.map((column) => (
                  <td key={column.title} class={align(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}
