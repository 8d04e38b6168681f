import { causeOf } from "../elements/visualizer-host";
import { Signal } from "../signal";
import type { Journal } from "../state/journal";
import type { Mirror } from "../state/mirror";
import type { SimEvent } from "../stream/protocol";
import type { Bookmark, HistoryApi, Mark, Timeline, TravelCommand } from "./api";
import { Poller } from "./poller";
import { LEAD_IN, nextStop } from "./scale";

const POLL_MS = 1000;

/** A rewind that the user has yet to agree to. */
export interface Offer {
  time: number;
  /** A kept one, or else the one that is running. */
  branch?: number;
}

export interface Surroundings {
  mirror: Mirror;
  journal: Journal;
  readonly live: boolean;
  notify(notice: string): void;
}

/** The run's timeline as last reported, and the one way by which the viewer moves along it. */
export class Traveller {
  readonly changed = new Signal();
  /** A live run has been rewound, by anyone, and the timeline says what that left behind. */
  readonly rewound = new Signal();
  timeline: Timeline | undefined;
  offer: Offer | undefined;
  menu: "bookmarks" | "branches" | undefined;
  isRewinding = false;
  /** Where a replay has been told to go, until the stream says that it is there. */
  private goal: number | undefined;
  private isSeeking = false;
  /** This viewer has asked for the next move, and it is along the running branch. */
  private expectsOwnPast = false;
  /** The time of a move, until the log has been given the marks from before it. */
  private movedTo: number | undefined;
  /** Rises to disown an answer that is on its way. */
  private round = 0;
  private readonly poller = new Poller(async () => {
    await this.read();
    return this.around.live ? POLL_MS : undefined;
  });

  constructor(
    private readonly around: Surroundings,
    private readonly api: Pick<HistoryApi, "timeline" | "send">,
  ) {
    const { mirror } = around;
    mirror.started.listen(() => {
      this.round++;
      this.goal = this.offer = this.movedTo = undefined;
      // The link is live only once everyone has heard of the start.
      queueMicrotask(() => void this.poller.now());
    });
    mirror.moved.listen((time) => {
      this.round++;
      // Another branch's past need not be the one that the log tells of.
      around.journal.forgetFrom(this.isReplay || this.expectsOwnPast ? time : 0);
      [this.movedTo, this.expectsOwnPast] = [time, false];
      if (!this.isSeeking) this.goal = undefined;
      void this.poller.now();
    });
  }

  get isReplay(): boolean {
    return this.timeline?.is_replay === true;
  }

  /** The present, or in a replay the time that it is on its way to. */
  get time(): number {
    return this.goal ?? this.around.mirror.clock?.time ?? 0;
  }

  /** The times that can be chosen on a kept branch, or else on the running one. */
  reach(branch?: number): { start: number; end: number } {
    const { start = 0, end = 0, branches = [] } = this.timeline ?? {};
    const kept = branches.find(({ number }) => number === branch);
    return kept ?? { start, end: this.isReplay ? end : this.time };
  }

  /** A replay goes there. A live run offers to, since that leaves its present behind. */
  goTo(wanted: number, branch?: number): void {
    if (!this.timeline || !this.around.live) return;
    const { start, end } = this.reach(branch);
    const time = Math.min(Math.max(wanted, this.timeline.refusal ? 0 : start), end);
    if (this.isReplay && !this.timeline.refusal) void this.seek(time);
    else this.show({ offer: branch === undefined && time >= end ? undefined : { time, branch } });
  }

  goToEvent(time: number): void {
    this.goTo(time - LEAD_IN);
  }

  skip(seconds: number): void {
    this.goTo((this.offer?.time ?? this.time) + seconds, this.offer?.branch);
  }

  /** To the next bookmark or mark that way, or else to that end. */
  hop(way: -1 | 1, marks: Mark[]): void {
    const bookmarks = this.timeline?.bookmarks ?? [];
    const stops = [
      ...marks.map(({ time }) => time - LEAD_IN),
      ...bookmarks.map(({ time }) => time),
    ];
    this.goTo(nextStop(stops, this.offer?.time ?? this.time, way) ?? way * Infinity);
  }

  /** At most one of the two is open. */
  show({ offer, menu }: Partial<Pick<Traveller, "offer" | "menu">>): void {
    [this.offer, this.menu] = [offer, menu];
    this.changed.emit();
  }

  async rewind(repeat_orders: boolean): Promise<void> {
    const { offer } = this;
    if (!offer || this.isRewinding) return;
    this.isRewinding = true;
    this.changed.emit();
    this.expectsOwnPast = offer.branch === undefined;
    if (!(await this.send({ command: "rewind", ...offer, repeat_orders })))
      this.expectsOwnPast = false;
    this.isRewinding = false;
    this.show({});
  }

  /** A blank name gives a numbered one. */
  async addBookmark(name = "", time = this.time): Promise<boolean> {
    const taken = new Set(this.timeline?.bookmarks.map((bookmark) => bookmark.name));
    let number = 1;
    while (taken.has(`Bookmark ${number}`)) number++;
    return this.send({ command: "bookmark", name: name.trim() || `Bookmark ${number}`, time });
  }

  async renameBookmark({ name, time }: Bookmark, typed: string): Promise<void> {
    const to = typed.trim();
    if (to === "" || to === name) return;
    if (this.timeline?.bookmarks.some((other) => other.name === to))
      this.around.notify("Another bookmark has that name.");
    else if (await this.addBookmark(to, time)) await this.removeBookmark(name);
  }

  removeBookmark(name: string): Promise<boolean> {
    return this.send({ command: "remove-bookmark", name });
  }

  /** A drag asks faster than the server answers, so only the latest time waits its turn. */
  private async seek(time: number): Promise<void> {
    this.goal = time;
    this.changed.emit();
    if (this.isSeeking) return;
    this.isSeeking = true;
    let [sent, round] = [Number.NaN, this.round];
    while (this.goal !== undefined && this.goal !== sent) {
      [sent, round] = [this.goal, this.round];
      await this.api.send({ command: "seek", time: sent }).catch((error) => {
        this.goal = undefined;
        this.around.notify(`Seeking failed: ${causeOf(error)}`);
      });
    }
    this.isSeeking = false;
    // The stream can be quicker than the answer.
    if (round !== this.round) this.goal = undefined;
    this.changed.emit();
  }

  private async send(command: TravelCommand): Promise<boolean> {
    try {
      await this.api.send(command);
    } catch (error) {
      this.around.notify(`The ${command.command} command failed: ${causeOf(error)}`);
      return false;
    }
    this.round++;
    await this.read();
    return true;
  }

  private async read(): Promise<void> {
    const { round } = this;
    // A failure keeps the last answer: the stream reports a lost server.
    const timeline = this.around.live && (await this.api.timeline().catch(() => undefined));
    if (!timeline || round !== this.round) return;
    this.timeline = timeline;
    if (this.movedTo !== undefined) {
      const recalled = timeline.marks.map((mark) => ({
        event: asEvent(mark),
        force: mark.object?.force,
      }));
      this.around.journal.recall(recalled, this.movedTo);
      this.movedTo = undefined;
      if (!timeline.is_replay) this.rewound.emit();
    }
    this.changed.emit();
  }
}

export function asEvent({ object, other, ...rest }: Mark): SimEvent {
  return { ...rest, object: object?.name, other: other?.name, id: object?.id };
}

/** Those that a force would know of: its own, its kills, and those of no object. */
export function marksKnownTo(force: string | undefined, marks: Mark[]): Mark[] {
  return marks.filter(
    ({ event, object, other }) =>
      !force ||
      !object ||
      object.force === force ||
      (event === "destroyed" && other?.force === force),
  );
}
