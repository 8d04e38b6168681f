import { Fragment } from "preact";
import type { Session } from "../session";
import { formatScalar, words } from "./format";
import { ObjectLink } from "./object-link";

const MOST_ITEMS = 50;
/** Below this, indenting would leave no room, so the rest is written as JSON. */
const DEEPEST = 6;
const LONG_TEXT = 60;

interface Props<T = unknown> {
  value: T;
  /** With a session, the names of its objects are links. */
  session?: Session | undefined;
  depth?: number;
}

/** Shows any JSON, so that a component that the viewer has never heard of is still readable. */
export function Value({ value, session, depth = 0 }: Props) {
  if (!isNested(value)) return <Scalar value={value} session={session} />;
  const entries = Object.entries(value);
  if (entries.length === 0) return <Scalar value={null} />;
  if (depth > DEEPEST) return <Scalar value={JSON.stringify(value)} />;
  const shown = entries.slice(0, MOST_ITEMS);
  const isArray = Array.isArray(value);
  return (
    <>
      {isArray && value.every(fitsInList) ? (
        shown.map(([key, item], index) => (
          <Fragment key={key}>
            {index > 0 && ", "}
            <Scalar value={item} session={session} />
          </Fragment>
        ))
      ) : (
        <dl class={isArray ? "table numbered" : "table"}>
          {shown.map(([key, item], index) => (
            <Fragment key={key}>
              <dt>{isArray ? index + 1 : <Key value={key} session={session} />}</dt>
              <dd>
                <Value value={item} session={session} depth={depth + 1} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {entries.length > MOST_ITEMS && (
        <span class="absent"> and {entries.length - MOST_ITEMS} more</span>
      )}
    </>
  );
}

function Key({ value, session }: Props<string>) {
  if (session?.elements.named(value)) return <ObjectLink session={session} name={value} />;
  // The hyphen of a negative number is not a space.
  return <>{/^[a-z]/i.test(value) ? words(value) : value}</>;
}

function Scalar({ value, session }: Props) {
  const text = formatScalar(value);
  if (value === null || value === undefined) return <span class="absent">{text}</span>;
  if (value === text && session?.elements.named(text)) {
    return <ObjectLink session={session} name={text} />;
  }
  if (isLong(text)) return <p class="long-text">{text}</p>;
  return <>{text}</>;
}

function isNested(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isLong(text: string): boolean {
  return text.length > LONG_TEXT || text.includes("\n");
}

/** Whether an item is still told from its neighbours when only commas part them. */
function fitsInList(item: unknown): boolean {
  return typeof item === "string" ? !isLong(item) && !item.includes(",") : !isNested(item);
}
