import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Session } from "../session";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { FOLDED_AT_FIRST, groupOf, orderOfBattle, type Row } from "./order-of-battle";
import { search } from "./search";
import { ElementRow, GroupRow } from "./tree-rows";

const MOST_MATCHES = 1000;
/** As in tree.css. */
const ROW_PIXELS = 24;
const SPARE_ROWS = 6;
export const SEARCH_ID = "search";

/** The order of battle, or what matches a search. Only the rows in view are in the page. */
export function ObjectList({ session }: { session: Session }) {
  const { elements, selected } = session;
  const [query, setQuery] = useState("");
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set(FOLDED_AT_FIRST));
  const roster = useSignals([elements.created, elements.removed, elements.echelons.changed], 700);
  const rebuilt = useSignals([elements.rebuilt], 100);
  useSignals([session.selectionChanged, session.mirror.altered], 100);
  const isSearching = query.trim() !== "";
  const { rows, more } = useMemo(() => {
    if (!isSearching) return { rows: orderOfBattle(elements, folded), more: false };
    const { found, more } = search(elements.all(), query, MOST_MATCHES);
    return { rows: found.flatMap(({ id }): Row | [] => elements.get(id) ?? []), more };
  }, [query, folded, roster, rebuilt]);

  const { box, first, end } = useWindow();
  const selectedIndex = useMemo(
    () => (selected ? rows.findIndex((row) => "id" in row && row.id === selected.id) : -1),
    [rows, selected],
  );
  useEffect(() => {
    if (selected && folded.has(groupOf(selected))) toggle(groupOf(selected));
  }, [selected?.id]);
  useEffect(() => {
    if (box.current) scrollToRow(box.current, Math.max(selectedIndex, isSearching ? 0 : -1));
  }, [selected?.id, selectedIndex >= 0, query, session.panes.length]);

  const toggle = (title: string) => {
    const next = new Set(folded);
    if (!next.delete(title)) next.add(title);
    setFolded(next);
  };
  const collapseAll = (isCollapsed: boolean) => {
    const units = [...elements.all()].filter(({ object }) => object.kind === "unit");
    elements.setCollapsed(units, isCollapsed);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [match] = rows;
    if (event.key === "Enter" && match && "object" in match) session.reveal(match.object);
    else if (event.key === "Escape") setQuery("");
    else return;
    (event.target as HTMLElement).blur();
  };

  return (
    <section class="objects" aria-label="Objects">
      <div class="search-row">
        <input
          id={SEARCH_ID}
          class="field"
          type="search"
          placeholder="Search name, type or id"
          aria-label="Search objects"
          autocomplete="off"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton icon="collapse" label="Collapse all units" onClick={() => collapseAll(true)} />
        <IconButton icon="expand" label="Expand all units" onClick={() => collapseAll(false)} />
      </div>
      {more && <p class="hint">The first {MOST_MATCHES} matches are listed.</p>}
      {rows.length === 0 && (
        <p class="hint">{isSearching ? "Nothing matches." : "There are no objects."}</p>
      )}
      <div ref={box} class="scroll">
        <ul
          style={{
            height: `${rows.length * ROW_PIXELS}px`,
            paddingTop: `${Math.min(first, rows.length) * ROW_PIXELS}px`,
          }}
        >
          {rows
            .slice(first, end)
            .map((row) =>
              "object" in row ? (
                <ElementRow key={row.id} session={session} element={row} isInTree={!isSearching} />
              ) : (
                <GroupRow
                  key={row.title}
                  group={row}
                  isOpen={!folded.has(row.title)}
                  toggle={() => toggle(row.title)}
                />
              ),
            )}
        </ul>
      </div>
    </section>
  );
}

/** The range of rows that a scrolling box shows. */
function useWindow() {
  const box = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const [count, setCount] = useState(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => {
      setFirst(Math.max(Math.floor(element.scrollTop / ROW_PIXELS) - SPARE_ROWS, 0));
      setCount(Math.ceil(innerHeight / ROW_PIXELS) + 2 * SPARE_ROWS);
    };
    measure();
    element.addEventListener("scroll", measure, { passive: true });
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  return { box, first, end: first + count };
}

function scrollToRow(box: HTMLElement, index: number): void {
  if (index < 0) return;
  const top = index * ROW_PIXELS;
  if (top < box.scrollTop || top + ROW_PIXELS > box.scrollTop + box.clientHeight) {
    box.scrollTop = top - box.clientHeight / 2;
  }
}
