import type { Session } from "../session";
import type { SimEvent } from "../stream/protocol";
import { eventText } from "./event-text";
import { formatElapsed } from "./format";
import { useSignals } from "./hooks";
import { ObjectLink } from "./object-link";

/** The latest events, newest first. */
export function EventLog({ session }: { session: Session }) {
  const { events, logged } = session.mirror;
  useSignals([logged], 250);
  return (
    <section class="events" aria-label="Events">
      <h2>Events</h2>
      <ol>
        {events.toReversed().map((entry) => (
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
      <time>{formatElapsed(entry.time)}</time>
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
