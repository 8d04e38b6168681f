import { Signal } from "../signal";
import type { NetworkReport } from "../stream/network";

const WATCHED_POLL_MS = 1000;
const IDLE_POLL_MS = 4000;

/** The server's network connections as last reported. It asks often only while that matters. */
export class NetworkMonitor {
  reports: NetworkReport[] = [];
  /** The server has stopped answering, so the reports are old. */
  isStale = false;
  isPanelOpen = false;
  readonly changed = new Signal();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isActive = false;
  private isAsking = false;

  constructor(
    private readonly fetchReports: () => Promise<NetworkReport[]>,
    private readonly isWorldEmpty: () => boolean,
  ) {}

  /** Starts or stops asking. The last reports are kept. */
  setActive(isActive: boolean): void {
    this.isActive = isActive;
    if (!isActive) this.isStale = true;
    this.changed.emit();
    void this.poll();
  }

  showPanel(isOpen: boolean): void {
    this.isPanelOpen = isOpen && this.reports.length > 0;
    this.changed.emit();
    if (this.isPanelOpen) void this.poll();
  }

  /** Asks again only once the last answer is in, so requests never pile up on a busy server. */
  private async poll(): Promise<void> {
    clearTimeout(this.timer);
    if (!this.isActive || this.isAsking) return;
    this.isAsking = true;
    const reports = await this.fetchReports().catch(() => undefined);
    this.isAsking = false;
    this.reports = reports ?? this.reports;
    this.isStale = !reports || !this.isActive;
    this.isPanelOpen &&= this.reports.length > 0;
    this.timer = setTimeout(() => this.poll(), this.isWatched ? WATCHED_POLL_MS : IDLE_POLL_MS);
    this.changed.emit();
  }

  /** Whether the panel, the banner of a held clock or the empty map's notice shows a report. */
  private get isWatched(): boolean {
    return (
      this.isPanelOpen ||
      this.reports.some(({ sharing }) => sharing?.is_held || this.isWorldEmpty())
    );
  }
}
