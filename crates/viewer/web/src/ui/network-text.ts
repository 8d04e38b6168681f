// The sentences and figures that sum up the network's reports.

import type { NetworkReport, Sender, Traffic } from "../stream/network";

/** As long as an entity lasts unheard, by default. */
const SILENT_SECONDS = 12;

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

/** A trickle is told from nothing. */
export function formatRate(rate: number): string {
  if (rate <= 0) return "0";
  if (rate < 0.05) return "<0.1";
  return rate < 9.95 ? rate.toFixed(1) : formatCount(Math.round(rate));
}

export function formatSilence(seconds: number): string {
  if (seconds < 1) return "now";
  if (seconds < 120) return `${Math.floor(seconds)} s ago`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min ago`;
  return `${Math.floor(seconds / 3600)} h ago`;
}

export function isSilent({ silent_for }: { silent_for: number }): boolean {
  return silent_for > SILENT_SECONDS;
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** In HLA a sender is there for as long as its objects are. */
function presentSenders({ protocol, senders }: NetworkReport): Sender[] {
  return senders.filter((one) => !isSilent(one) || (protocol === "HLA" && one.objects > 0));
}

/** What the top bar says of all connections together. */
export function summarize(reports: readonly NetworkReport[], isStale: boolean) {
  const protocol = [...new Set(reports.map(({ protocol }) => protocol))].join(", ");
  if (isStale) return { protocol, text: "offline", state: "quiet" };
  const senders = reports.flatMap(presentSenders).length;
  const receives = reports.some((one) => one.protocol === "HLA" || one.listen || one.capture);
  const traffic = reports.flatMap((one): Traffic[] =>
    one.protocol === "HLA" ? one.classes : one.types,
  );
  const rate = traffic.reduce((sum, row) => sum + (receives ? row.rate : row.sent_rate), 0);
  const unit = protocol === "DIS" ? "PDU/s" : "updates/s";
  const text = `${receives ? counted(senders, "sender") : "sending"} · ${formatRate(rate)} ${unit}`;
  if (reports.some(({ hints }) => hints.length > 0)) return { protocol, text, state: "warning" };
  return { protocol, text, state: senders > 0 || rate > 0 ? "active" : "quiet" };
}

/** Why the clock does not run, if it is held for other engines. */
export function holdText(reports: readonly NetworkReport[]): string | undefined {
  const sharing = reports.find(({ sharing }) => sharing?.is_held)?.sharing;
  if (!sharing) return undefined;
  const missing = sharing.waiting_for;
  return missing > 0 ? `Waiting for ${counted(missing, "more engine")}…` : "Joining…";
}

/** What a connection is doing while the map has nothing to show. */
export function waitingText(report: NetworkReport): string {
  if (report.protocol === "HLA") {
    return `${report.is_joined ? "Joined to" : "No longer in"} the federation ${report.federation}.`;
  }
  const { listen, capture, send, datagrams } = report;
  const heard = datagrams.received;
  const result =
    heard > 0 ? `${counted(heard, "datagram")} heard, but no objects to show` : "nothing heard yet";
  if (capture) return `Replaying ${capture}; ${result}.`;
  if (listen) return `Listening on ${listen}; ${result}.`;
  return `Sending to ${send.join(", ") || "nobody"}, and not listening.`;
}
