import type { Session } from "../session";
import { formatElapsed, words } from "./format";
import { useSignals } from "./hooks";

/** The latest events, newest first. */
export function EventLog({ session }: { session: Session }) {
  const { events, logged } = session.mirror;
  useSignals([logged], 250);
  return (
    <section class="events" aria-label="Events">
      <h2>Events</h2>
      <ol>
        {events.toReversed().map((entry) => (
          <li key={entry}>
            <time>{formatElapsed(entry.time)}</time>
            <p>
              <ObjectLink session={session} name={entry.object} /> {words(entry.event)}{" "}
              <ObjectLink session={session} name={entry.other} />
              {entry.reason && ` (${entry.reason})`}
            </p>
          </li>
        ))}
        {events.length === 0 && <li class="hint">Nothing has happened yet.</li>}
      </ol>
    </section>
  );
}

export function ObjectLink({ session, name }: { session: Session; name: string | undefined }) {
  if (!name) return null;
  return (
    <button type="button" class="link" onClick={() => session.revealByName(name)}>
      {name}
    </button>
  );
}
