import type { Elements } from "../elements/elements";
import { Signal } from "../signal";
import type { SimEvent } from "../stream/protocol";
import { isMunition, type Mirror, type MirroredObject } from "./mirror";

const EVENTS_KEPT = 400;
const EVENTS_SHOWN = 100;
const DEPARTED_KEPT = 400;
/** What can be told of another force's object by looking at it. */
const PLAIN_TO_SEE = ["fired", "damaged", "destroyed"];

export interface Entry {
  event: SimEvent;
  /** That of its object, if that is known. */
  force: string | undefined;
}

/** The events that are worth reading. */
export class Journal {
  readonly changed = new Signal();
  private entries: Entry[] = [];
  /** An object gets its element with the frame that follows the news of it. */
  private pending: SimEvent[] = [];
  /** The latest objects to have gone, by id. */
  private readonly departed = new Map<string, MirroredObject>();

  constructor(
    mirror: Mirror,
    private readonly elements: Elements,
  ) {
    mirror.logged.listen((events) => this.pending.push(...events));
    mirror.advanced.listen(() => this.enterPending());
    mirror.removed.listen((object) => {
      this.departed.set(object.id, object);
      if (this.departed.size < 2 * DEPARTED_KEPT) return;
      for (const id of [...this.departed.keys()].slice(0, DEPARTED_KEPT)) this.departed.delete(id);
    });
    mirror.started.listen(() => {
      this.entries = [];
      this.pending = [];
      this.changed.emit();
    });
  }

  forgetFrom(time: number): void {
    this.entries = this.entries.filter(({ event }) => event.time < time);
    this.changed.emit();
  }

  /** Fills the gap that a move to `time` has left, from those events that are known of it. */
  recall(known: Entry[], time: number): void {
    const earlier = this.entries.filter(({ event }) => event.time < time);
    const since = earlier.at(-1)?.event.time ?? -Infinity;
    const missed = known.filter(({ event }) => event.time > since && event.time < time);
    this.entries = [...earlier, ...missed, ...this.entries.slice(earlier.length)];
    this.entries = this.entries.slice(-EVENTS_KEPT);
    this.changed.emit();
  }

  /** Newest first. Given a force, only those that it could know of. */
  latest(force?: string): SimEvent[] {
    const known = this.entries.flatMap((entry) =>
      force ? this.asKnownTo(force, entry) : entry.event,
    );
    return known.slice(-EVENTS_SHOWN).reverse();
  }

  private enterPending(): void {
    if (this.pending.length === 0) return;
    const fresh = this.pending.splice(0).flatMap((event) => {
      const id = event.id ?? "";
      const object = this.elements.truth(id) ?? this.departed.get(id);
      // A munition's flight is told by "fired", and a part comes and goes with its robot.
      // What was never streamed lived for a moment.
      const isRoutine =
        (event.event === "created" || event.event === "removed") &&
        (!object || isMunition(object) || object.traits.owner);
      return isRoutine ? [] : { event, force: object?.force };
    });
    this.entries = [...this.entries, ...fresh].slice(-EVENTS_KEPT);
    this.changed.emit();
  }

  private asKnownTo(force: string, { event, force: own }: Entry): SimEvent[] {
    const isWitnessed = PLAIN_TO_SEE.includes(event.event) && this.elements.get(event.id ?? "");
    if (event.object && own !== force && !isWitnessed) return [];
    if (!event.object && PLAIN_TO_SEE.includes(event.event)) return [];
    const isOtherKnown =
      !event.other || event.event === "detected" || this.elements.named(event.other);
    return [isOtherKnown ? event : { ...event, other: undefined }];
  }
}
