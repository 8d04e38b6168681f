import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { displayName } from "../elements/names";
import type { Session } from "../session";
import type { MirroredObject } from "../state/mirror";
import { words } from "./format";
import { useSignals } from "./hooks";
import { ObjectMark, RemoteMark } from "./object-mark";
import { search } from "./search";

const MOST_ROWS = 200;
export const SEARCH_ID = "search";

export function ObjectList({ session }: { session: Session }) {
  const { elements, selected } = session;
  const [query, setQuery] = useState("");
  const roster = useSignals([elements.created, elements.removed], 500);
  useSignals([session.selectionChanged]);
  const { found, more } = useMemo(() => search(elements.all(), query, MOST_ROWS), [query, roster]);

  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && found[0]) session.reveal(found[0]);
    else if (event.key === "Escape") setQuery("");
    else return;
    (event.target as HTMLElement).blur();
  };

  return (
    <section class="objects" aria-label="Objects">
      <h2>
        Objects <span>{elements.count.toLocaleString("en")}</span>
      </h2>
      <input
        id={SEARCH_ID}
        type="search"
        placeholder="Search name, type or id"
        aria-label="Search objects"
        autocomplete="off"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <ul ref={list}>
        {found.map((object) => (
          <li key={object.id}>
            <button
              type="button"
              aria-current={object === selected}
              onClick={() => session.reveal(object)}
            >
              <ObjectMark object={object} />
              <span class="name">{displayName(object)}</span>
              <small>
                {(elements.isNameShared(object.name) && object.network_id) || shortType(object)}
              </small>
              {object.remote && <RemoteMark />}
            </button>
          </li>
        ))}
        {more && <li class="hint">The first {MOST_ROWS} are listed. Search to find others.</li>}
        {query && found.length === 0 && <li class="hint">Nothing matches.</li>}
      </ul>
    </section>
  );
}

function shortType({ kind, definition, type_name, remote }: MirroredObject): string {
  // A local object's definition says more than its type does.
  if (type_name && (remote || !definition)) return type_name;
  return kind === "entity" || kind === "static"
    ? words(definition?.split(/[.:]/).at(-1) ?? "")
    : kind;
}
