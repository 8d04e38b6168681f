import { causeOf } from "../elements/visualizer-host";
import { between, clamp, mix, type Place, wrap } from "../globe/space";
import { Signal } from "../signal";
import type { Mirror } from "../state/mirror";
import type { GhostFrame, GhostState } from "./api";
import { Poller } from "./poller";

const POLL_MS = 100;
const GLIDE_MS = [POLL_MS, 1000] as const;
const GLIDE_PER_INTERVAL = 1.3;
/** At speed it takes a few answers to catch up, and the ghosts should not blink meanwhile. */
const GRACE_MS = 1000;

export interface Stance {
  place: Place;
  heading: number;
  pitch: number;
  roll: number;
}

/** An entity of a kept branch, gliding from one answer to the next. */
export class Ghost {
  private from: Stance;
  private to: Stance;
  private start = 0;
  private duration = 0;

  constructor(public state: GhostState) {
    this.from = this.to = stanceOf(state);
  }

  aim(state: GhostState, now: number, duration: number): void {
    [this.from, this.to] = [this.stanceAt(now), stanceOf(state)];
    [this.state, this.start, this.duration] = [state, now, duration];
  }

  stanceAt(now: number): Stance {
    const { from, to } = this;
    if (now >= this.start + this.duration) return to;
    const share = Math.max((now - this.start) / this.duration, 0);
    return {
      place: between(from.place, to.place, share),
      heading: from.heading + wrap(to.heading - from.heading) * share,
      pitch: mix(from.pitch, to.pitch, share),
      roll: from.roll + wrap(to.roll - from.roll) * share,
    };
  }
}

function stanceOf({ lat, lon, alt, heading, pitch, roll }: GhostState): Stance {
  return { place: [lat, lon, alt], heading, pitch, roll };
}

/** The entities of one kept branch that have parted from their twins in the run. */
export class Ghosts {
  readonly changed = new Signal();
  branch: number | undefined;
  /** The last answer's. */
  frame: Omit<GhostFrame, "objects"> | undefined;
  /** They are hidden: the branch is still being simulated up to the present, or ends before it. */
  isBehind = true;
  /** When the last glide ends. */
  restsAt = 0;
  private byId = new Map<string, Ghost>();
  /** Rises to disown an answer that is on its way. */
  private round = 0;
  private answeredAt = 0;
  /** The run's time when it was last asked, unless there is catching up to do. */
  private askedFor: number | undefined;
  private readonly poller = new Poller(() => this.read());

  constructor(
    private readonly mirror: Mirror,
    private readonly fetchGhosts: (branch: number) => Promise<GhostFrame>,
    private readonly notify: (notice: string) => void,
    /** The force whose picture is shown, if any. It does not know the others' ghosts. */
    private readonly force: () => string | undefined = () => undefined,
    private readonly now: () => number = () => performance.now(),
  ) {
    // After a move, their branch may be the one that is running.
    for (const signal of [mirror.started, mirror.moved]) signal.listen(() => this.show(undefined));
  }

  get all(): Ghost[] {
    const force = this.force();
    return [...this.byId.values()].filter(({ state }) => !force || state.force === force);
  }

  show(branch: number | undefined): void {
    this.round++;
    this.branch = branch;
    this.frame = this.askedFor = undefined;
    this.isBehind = true;
    this.byId.clear();
    this.changed.emit();
    if (branch !== undefined) void this.poller.now();
  }

  private async read(): Promise<number | undefined> {
    const { branch, round } = this;
    if (branch === undefined) return undefined;
    const time = this.mirror.clock?.time;
    if (time !== undefined && time === this.askedFor) return POLL_MS;
    const answer = await this.fetchGhosts(branch).catch(causeOf);
    if (round !== this.round) return POLL_MS;
    if (typeof answer === "string") {
      this.show(undefined);
      this.notify(`The ghosts cannot be shown: ${answer}`);
      return undefined;
    }
    const isCatchingUp = answer.behind > 0 && answer.time !== this.frame?.time;
    this.askedFor = isCatchingUp ? undefined : time;
    this.take(answer, isCatchingUp);
    return isCatchingUp ? 0 : POLL_MS;
  }

  private take({ objects, ...frame }: GhostFrame, isCatchingUp: boolean): void {
    const now = this.now();
    // Any lag would be taken for a difference between the branches.
    const isBehind = frame.behind !== 0;
    this.frame = frame;
    if (isCatchingUp && !this.isBehind && now - this.answeredAt < GRACE_MS) return;
    const duration = clamp(now - this.answeredAt, ...GLIDE_MS) * GLIDE_PER_INTERVAL;
    const before = this.byId;
    [this.isBehind, this.answeredAt, this.restsAt] = [isBehind, now, now + duration];
    this.byId = new Map();
    for (const state of isBehind ? [] : objects) {
      const ghost = before.get(state.id);
      ghost?.aim(state, now, duration);
      this.byId.set(state.id, ghost ?? new Ghost(state));
    }
    this.changed.emit();
  }
}
