import type { Session } from "../session";
import type { SimEvent } from "../stream/protocol";
import { eventText } from "./event-text";
import { formatElapsed } from "./format";
import { useSignals } from "./hooks";
import { ObjectLink } from "./object-link";

/** The latest events, newest first. */
export function EventLog({ session }: { session: Session }) {
  const { journal, knowledge } = session;
  useSignals([journal.changed, knowledge.changed], 250);
  const events = journal.latest(knowledge.force);
  return (
    <section class="events" aria-label="Events">
      <h2>Events</h2>
      <ol>
        {events.map((entry) => (
          <Entry key={entry} session={session} entry={entry} />
        ))}
        {events.length === 0 && <li class="hint">Nothing has happened yet.</li>}
      </ol>
    </section>
  );
}

function Entry({ session, entry }: { session: Session; entry: SimEvent }) {
  const { before, after } = eventText(entry);
  return (
    <li>
      <button
        type="button"
        class="when"
        title={entry.place && "Go to where it happened"}
        disabled={!entry.place}
        onClick={() => session.revealEvent(entry)}
      >
        <time>{formatElapsed(entry.time)}</time>
      </button>
      <p class={entry.event === "warning" ? "warning" : undefined}>
        <ObjectLink session={session} name={entry.object} />
        {before}
        {entry.other && " "}
        <ObjectLink session={session} name={entry.other} />
        {after}
      </p>
    </li>
  );
}
