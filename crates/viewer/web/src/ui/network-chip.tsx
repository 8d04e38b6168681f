import type { NetworkMonitor } from "../state/network-monitor";
import { useSignals } from "./hooks";
import { counted, summarize } from "./network-text";

/** The network's state at a glance, which opens its panel. */
export function NetworkChip({ network }: { network: NetworkMonitor }) {
  useSignals([network.changed]);
  const { reports, isStale, isPanelOpen } = network;
  if (reports.length === 0) return null;
  const { protocol, text, state } = summarize(reports, isStale);
  const hints = reports.flatMap(({ hints }) => hints).length;
  const warning = state === "warning" ? `, ${counted(hints, "hint")}` : "";
  return (
    <button
      type="button"
      class="network-chip"
      data-state={state}
      aria-label={`Network: ${protocol}, ${text}${warning}`}
      aria-expanded={isPanelOpen}
      title={`Network${warning} (N)`}
      onClick={() => network.showPanel(!isPanelOpen)}
    >
      <strong>{protocol}</strong>
      <span>{text}</span>
    </button>
  );
}
