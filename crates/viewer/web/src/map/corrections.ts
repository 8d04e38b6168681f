import type { Mirror } from "../state/mirror";
import { mercatorX, mercatorY, metresPerUnit, RADIANS_PER_DEGREE, shortWay } from "./mercator";

export const SMOOTHING_MS = 500;
/** Less than this is rounding or acceleration. */
const LEAST_CORRECTION_METRES = 0.2;
/** A jump is a teleport if it is longer than this distance plus this much time's travel. */
const TELEPORT_METRES = 50;
const TELEPORT_SECONDS = 1;

/** One coordinate of a remote object, on the unit square. */
class Axis {
  /** From the true place to the one shown. */
  offset = 0;
  private place = 0;
  // Over the last two steps, per simulated second.
  private velocity = 0;
  private earlierVelocity = 0;

  assume(velocity: number): void {
    this.velocity = velocity;
    this.earlierVelocity = velocity;
  }

  restart(place: number): void {
    this.place = place;
    this.offset = 0;
  }

  /** Moves to `place`, and gives the part of that step which its velocity does not explain. */
  step(place: number, seconds: number): number {
    const velocity = shortWay(place - this.place) / seconds;
    // A correction spoils one step, which the median of three ignores. Heading and speed would not
    // do instead: a helicopter, or a tank in reverse, does not go where it points.
    const usual = median(velocity, this.velocity, this.earlierVelocity);
    this.earlierVelocity = this.velocity;
    this.velocity = velocity;
    this.place = place;
    return (velocity - usual) * seconds;
  }
}

export class Track {
  readonly x = new Axis();
  readonly y = new Axis();
  /** Its last step was a teleport. */
  hasLeapt = false;
  /** The count of the last frame that held it. */
  seenIn = Number.NEGATIVE_INFINITY;
  /** When its offset will have faded away. */
  settlesAt = 0;
}

/**
 * Hides the jumps that updates cause in dead-reckoned objects. A jump becomes an offset from the
 * true place, which then fades. Steady motion makes none, so it is neither delayed nor slowed.
 */
export class Corrections {
  /** By slot. Only remote objects have one. */
  private readonly tracks: (Track | undefined)[] = [];
  private trackCount = 0;
  private readonly settling = new Map<number, Track>();
  private frameCount = 0;
  private lastTime = 0;
  private lastNow = 0;

  constructor(private readonly mirror: Mirror) {
    mirror.placed.listen(({ slot, remote }) => {
      if (!remote) return;
      const track = new Track();
      this.restart(slot, track);
      this.tracks[slot] = track;
      this.trackCount++;
    });
    mirror.removed.listen(({ slot }) => {
      if (!this.tracks[slot]) return;
      this.tracks[slot] = undefined;
      this.settling.delete(slot);
      this.trackCount--;
    });
  }

  of(slot: number): Track | undefined {
    return this.trackCount === 0 ? undefined : this.tracks[slot];
  }

  /** Takes in a frame. Gives the slots that it did not hold, but whose offsets have changed. */
  advance(slots: Uint32Array, now: number): number[] {
    const { clock } = this.mirror;
    // No frame need follow one that is not running, so nothing may be left to fade.
    const seconds = clock?.state === "running" ? clock.time - this.lastTime : 0;
    const fading = [...this.settling];
    for (const [slot, track] of fading) this.fade(slot, track, seconds > 0 ? now : track.settlesAt);
    this.frameCount++;
    for (let index = 0; this.trackCount > 0 && index < slots.length; index++) {
      const slot = slots[index] ?? 0;
      const track = this.tracks[slot];
      if (!track) continue;
      track.hasLeapt = false;
      if (seconds > 0) this.step(slot, track, seconds, now);
      else this.restart(slot, track);
      track.seenIn = this.frameCount;
    }
    this.lastTime = clock?.time ?? 0;
    this.lastNow = now;
    return fading.filter(([, { seenIn }]) => seenIn !== this.frameCount).map(([slot]) => slot);
  }

  private fade(slot: number, track: Track, now: number): void {
    const kept =
      now < track.settlesAt ? (track.settlesAt - now) / (track.settlesAt - this.lastNow) : 0;
    track.x.offset *= kept;
    track.y.offset *= kept;
    if (kept === 0) this.settling.delete(slot);
  }

  private step(slot: number, track: Track, seconds: number, now: number): void {
    const { mirror } = this;
    const y = mercatorY(mirror.latitude(slot));
    if (track.seenIn !== this.frameCount - 1) this.assumeVelocity(slot, track, y);
    const jumpX = track.x.step(mercatorX(mirror.longitude(slot)), seconds);
    const jumpY = track.y.step(y, seconds);
    const metres = Math.sqrt(jumpX * jumpX + jumpY * jumpY) * metresPerUnit(y);
    if (metres > TELEPORT_METRES + mirror.speed(slot) * (TELEPORT_SECONDS + seconds)) {
      this.restart(slot, track);
      track.hasLeapt = true;
    } else if (metres > LEAST_CORRECTION_METRES) {
      track.x.offset -= jumpX;
      track.y.offset -= jumpY;
      track.settlesAt = now + SMOOTHING_MS;
      this.settling.set(slot, track);
    }
  }

  private restart(slot: number, track: Track): void {
    const y = mercatorY(this.mirror.latitude(slot));
    track.x.restart(mercatorX(this.mirror.longitude(slot)));
    track.y.restart(y);
    this.assumeVelocity(slot, track, y);
  }

  /** With no recent steps to go by, an object is taken to go where it points. */
  private assumeVelocity(slot: number, track: Track, y: number): void {
    const speed = this.mirror.speed(slot) / metresPerUnit(y);
    const heading = this.mirror.heading(slot) * RADIANS_PER_DEGREE;
    track.x.assume(speed * Math.sin(heading));
    track.y.assume(-speed * Math.cos(heading));
  }
}

function median(a: number, b: number, c: number): number {
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}
