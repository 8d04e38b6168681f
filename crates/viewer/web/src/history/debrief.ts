import { causeOf } from "../elements/visualizer-host";
import { Signal } from "../signal";
import type { Mirror } from "../state/mirror";
import type { HistoryApi, ObjectHistory, Report } from "./api";
import { Poller } from "./poller";

const POLL_MS = 1000;

export const TABS = ["Fire", "Detections", "History"] as const;
export type Tab = (typeof TABS)[number];

/** The debrief as last reported. It asks only while it is open, and there may be more to tell. */
export class Debrief {
  readonly changed = new Signal();
  isOpen = false;
  tab: Tab = "Fire";
  report: Report | undefined;
  /** Why there is no report. */
  fault: string | undefined;
  /** The id or the name of the object whose history is wanted. */
  subject: string | undefined;
  /** Text says why there is none. */
  history: ObjectHistory | string | undefined;
  /** What the last answers were true of. */
  private readAt: string | undefined;
  private moves = 0;
  private readonly poller = new Poller(() => this.read());

  constructor(
    private readonly mirror: Mirror,
    private readonly api: HistoryApi,
    private readonly isReplay: () => boolean,
  ) {
    const outdate = () => {
      this.moves++;
      void this.poller.now();
    };
    mirror.started.listen(outdate);
    mirror.moved.listen(() => isReplay() || outdate());
  }

  show(isOpen: boolean, tab = this.tab): void {
    // An edit changes the run while its clock stands still.
    if (!isOpen) this.readAt = undefined;
    [this.isOpen, this.tab] = [isOpen, tab];
    this.changed.emit();
    void this.poller.now();
  }

  study(subject: string): void {
    if (subject === this.subject) return;
    [this.subject, this.history, this.readAt] = [subject, undefined, undefined];
    this.show(this.isOpen);
  }

  private async read(): Promise<number | undefined> {
    if (!this.isOpen) return undefined;
    const { subject } = this;
    // A recording's debrief is of all of it, wherever it is being played.
    const state = [this.moves, subject, this.isReplay() || this.mirror.clock?.time].join();
    if (state === this.readAt && this.report?.is_complete) return POLL_MS;
    const [report, history] = await Promise.all([
      this.api.report().catch(causeOf),
      subject ? this.api.history(subject).catch(causeOf) : undefined,
    ]);
    if (typeof report === "string") this.fault = report;
    else [this.report, this.fault, this.readAt] = [report, undefined, state];
    if (subject === this.subject) this.history = history;
    this.changed.emit();
    return POLL_MS;
  }
}
