import { Fragment } from "preact";
import { words } from "./format";

const MOST_ITEMS = 50;

/** Shows any JSON, so that a component that the viewer has never heard of is still readable. */
export function Value({ value }: { value: unknown }) {
  if (typeof value !== "object" || value === null) return <>{scalar(value)}</>;
  const entries = Object.entries(value);
  if (entries.length === 0) return <>none</>;
  const shown = entries.slice(0, MOST_ITEMS);
  const rest = entries.length > MOST_ITEMS && ` and ${entries.length - MOST_ITEMS} more`;
  if (Array.isArray(value) && !value.some(isNested)) {
    return (
      <>
        {shown.map(([, item]) => scalar(item)).join(", ")}
        {rest}
      </>
    );
  }
  return (
    <>
      <dl>
        {shown.map(([key, item]) => (
          <Fragment key={key}>
            <dt>{Array.isArray(value) ? Number(key) + 1 : words(key)}</dt>
            <dd>
              <Value value={item} />
            </dd>
          </Fragment>
        ))}
      </dl>
      {rest}
    </>
  );
}

function isNested(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}

function scalar(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" && !Number.isInteger(value)) {
    return `${Number(value.toPrecision(Math.abs(value) < 1 ? 3 : 7))}`;
  }
  return `${value ?? "none"}`;
}
