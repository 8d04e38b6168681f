import type { Session } from "../session";
import { useSignals } from "./hooks";
import { waitingText } from "./network-text";

/** Says why the map is empty, while objects are expected from the network. */
export function EmptyWorld({ session }: { session: Session }) {
  const { network, elements } = session;
  useSignals([network.changed, elements.created, elements.removed], 250);
  const { reports, isStale, isPanelOpen } = network;
  if (elements.count > 0 || reports.length === 0 || isStale || isPanelOpen) return null;
  const [hint] = reports.flatMap(({ hints }) => hints);
  return (
    <section class="empty-world" aria-label="No objects">
      <h2>Waiting for objects</h2>
      {reports.map((report, index) => (
        <p key={index}>{waitingText(report)}</p>
      ))}
      {hint && <p class="warning">{hint}</p>}
      <button type="button" onClick={() => network.showPanel(true)}>
        Open the network panel
      </button>
    </section>
  );
}
