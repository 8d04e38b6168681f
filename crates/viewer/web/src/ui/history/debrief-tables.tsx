import type { ComponentChildren } from "preact";
import type { Detection, Engagement, Party } from "../../history/api";
import type { Session } from "../../session";
import { PartyLink, TimeLink } from "./parties";

const MOST_ROWS = 250;

interface Props<Row> {
  session: Session;
  rows: Row[];
  query: string;
}

/** Who fired at whom, and what came of it. */
export function Engagements({
  session,
  rows,
  query,
  hitsOnly,
}: Props<Engagement> & { hitsOnly: boolean }) {
  const told = ({ hits, damaged, destroyed }: Engagement) =>
    !hitsOnly || hits + damaged > 0 || destroyed !== null;
  const party = (known: Party | null, otherwise: string) =>
    known ? <PartyLink session={session} party={known} /> : <small>{otherwise}</small>;
  return (
    <Table
      session={session}
      columns={[
        ["Shooter"],
        ["Target"],
        ["Shots", "number"],
        ["Hits", "number"],
        ["Outcome", "outcome"],
      ]}
      rows={rows.filter(told).filter(({ by, at }) => matches(query, [by, at]))}
      empty={rows.length === 0 ? "Nobody has fired." : "Nothing matches."}
      cells={({ by, at, shots, hits, damaged, destroyed }) => [
        party(by, "unknown"),
        party(at, "a place"),
        shots || "",
        hits || "",
        destroyed !== null ? (
          <>
            <span class="fate destroyed">destroyed</span>
            <TimeLink session={session} time={destroyed} />
          </>
        ) : (
          damaged > 0 && <span class="fate">damaged</span>
        ),
      ]}
    />
  );
}

export function Detections({ session, rows, query }: Props<Detection>) {
  return (
    <Table
      session={session}
      columns={[["Observer"], ["Detected"], ["Times", "number"]]}
      rows={rows.filter(({ by, of }) => matches(query, [by, of]))}
      empty={rows.length === 0 ? "No force has detected another." : "Nothing matches."}
      cells={({ by, of, count }) => [
        <PartyLink key="by" session={session} party={by} />,
        <PartyLink key="of" session={session} party={of} />,
        count,
      ]}
    />
  );
}

interface TableProps<Row> {
  session: Session;
  columns: [title: string, kind?: string][];
  rows: Row[];
  empty: string;
  cells(row: Row): ComponentChildren[];
}

function Table<Row extends { first: number }>(props: TableProps<Row>) {
  const { session, columns, rows } = props;
  if (rows.length === 0) return <p class="hint">{props.empty}</p>;
  const now = session.traveller.time;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th class="first">First</th>
            {columns.map(([title, kind]) => (
              <th key={title} class={kind}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map((row, index) => (
            <tr key={index} data-to-come={row.first > now}>
              <td>
                <TimeLink session={session} time={row.first} />
              </td>
              {props.cells(row).map((cell, column) => (
                <td key={column} class={columns[column]?.[1]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && (
        <p class="hint">There are {rows.length - MOST_ROWS} more. Filter to see them.</p>
      )}
    </>
  );
}

/** Every word must be in a name or a force. */
function matches(query: string, parties: (Party | null)[]): boolean {
  const text = parties.map((party) => (party ? `${party.name} ${party.force}` : "")).join("\n");
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}
