import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Session } from "../../session";
import { capitalized } from "../format";
import { ObjectMark } from "../object-mark";
import { nameOf, PartyLink, TimeLink } from "./parties";
import { type Line, storyOf } from "./story";

const MOST_SUGGESTIONS = 500;
const MOST_NAMED = 2;

/** Finds an object by its name, whether or not it is still in the run. */
export function HistoryFinder({ session }: { session: Session }) {
  const { debrief, elements } = session;
  const names = useMemo(() => {
    const found = new Set<string>();
    for (const { object } of elements.all()) {
      if (found.size === MOST_SUGGESTIONS) break;
      if (object.kind === "entity" || object.kind === "unit") found.add(object.name);
    }
    return [...found].sort();
  }, [debrief.report]);
  return (
    <>
      <input
        class="field"
        list="history-names"
        aria-label="Whose history"
        placeholder="Find by name"
        onChange={({ currentTarget }) => {
          const name = currentTarget.value.trim();
          const object = elements.named(name)?.object;
          if (object) session.reveal(object);
          if (name) debrief.study(object?.id ?? name);
          currentTarget.value = "";
        }}
      />
      <datalist id="history-names">
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export function HistoryList({ session, withOwn }: { session: Session; withOwn: boolean }) {
  const { subject, history } = session.debrief;
  if (!subject) return <p class="hint">Click a name, or an object on the map.</p>;
  if (history === undefined) return <p class="hint">Reading…</p>;
  if (typeof history === "string") {
    const isInRun = session.elements.get(subject) !== undefined;
    return <p class="hint">{isInRun ? "Nothing has happened to it." : capitalized(history)}</p>;
  }
  return (
    <>
      <h3 class="subject">
        <ObjectMark object={{ kind: "entity", force: history.object.force }} />
        {nameOf(history.object)}
      </h3>
      <ol key={subject} class="history">
        {storyOf(history, withOwn).map((line, index) => (
          <StoryLine key={index} session={session} line={line} />
        ))}
      </ol>
    </>
  );
}

function StoryLine({ session, line }: { session: Session; line: Line }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const { time, words, parties, after, repeats, harm } = line;
  const named = isUnfolded ? parties : parties.slice(0, MOST_NAMED);
  return (
    <li data-to-come={time > session.traveller.time} data-harm={harm}>
      <TimeLink session={session} time={time} />
      <p>
        {words}
        {named.map((party, index) => (
          <Fragment key={party.id}>
            {index > 0 ? ", " : " "}
            <PartyLink session={session} party={party} />
          </Fragment>
        ))}
        {after}{" "}
        {named.length < parties.length && (
          <button type="button" class="link" onClick={() => setUnfolded(true)}>
            and {parties.length - named.length} more
          </button>
        )}
        {repeats && <small>{repeats}</small>}
      </p>
    </li>
  );
}
