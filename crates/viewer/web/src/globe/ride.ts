// Drawing everything at one simulated time. At 200 m/s, a wingman that trailed the own aircraft by a
// tenth of a second would be drawn 20 m from its place.

import type { State } from "./body";
import {
  along,
  anglesOf,
  clamp,
  distance,
  facing,
  geodetic,
  length,
  levelPose,
  type Pose,
  subtract,
  turned,
  type Vec,
} from "./space";

/** Real seconds for which the picture runs on without news. */
const LONGEST_COAST = 0.15;
/** A report can only be late, so one that is ahead of the picture is believed more. */
const [GAIN_AHEAD, GAIN_BEHIND] = [0.4, 0.05];
/** Simulated seconds, or the gap between two samples if that is longer. */
const [FURTHEST_MOVE, FURTHEST_TURN] = [1, 0.12];
/** A miss that is longer than this plus a second's travel is a leap, and is not hidden. */
const LEAP_METRES = 50;

/** The simulated time to draw: about half a frame behind the newest, and evenly running. */
export class Playhead {
  private newest = 0;
  private gap = 0;
  private speed = 0;
  private origin = { time: 0, now: 0 };

  /** `speed` is simulated seconds a second, and `now` is in milliseconds. */
  hear(time: number, speed: number, now: number): void {
    const shown = this.timeAt(now);
    const isSteady = speed > 0 && this.speed > 0 && time >= this.newest;
    this.gap = isSteady ? time - this.newest || this.gap : 0;
    const miss = time - this.gap / 2 - shown;
    const eased = shown + miss * (miss > 0 ? GAIN_AHEAD : GAIN_BEHIND);
    this.origin = { time: isSteady ? Math.max(eased, time - this.gap) : time, now };
    [this.newest, this.speed] = [time, speed];
  }

  timeAt(now: number): number {
    const { origin, speed } = this;
    const furthest = this.newest + Math.max(LONGEST_COAST * speed, this.gap);
    return Math.min(origin.time + ((now - origin.now) / 1000) * speed, furthest);
  }
}

interface Sample {
  time: number;
  pose: Pose;
}

const sampled = (time: number, { place, heading, pitch, roll }: State): Sample => ({
  time,
  pose: turned(levelPose(place), heading, pitch, roll),
});

/** One object's last two samples, carried on to any time near them. */
export class Course {
  private before: Sample;
  private last: Sample;
  /** What the last sample corrected, which fades over `settling` seconds. */
  private miss: { by: Vec; time: number } | undefined;

  constructor(
    time: number,
    state: State,
    private readonly settling = 0.1,
  ) {
    this.before = this.last = sampled(time, state);
  }

  /** `drawn` is the time that is being drawn, and `speed` its own, which tells a leap from travel. */
  add(time: number, state: State, speed: number, drawn: number): void {
    const [next, shown] = [sampled(time, state), this.poseAt(drawn).origin];
    const elapsed = time - this.last.time;
    const step = distance(next.pose.origin, this.last.pose.origin);
    if (elapsed === 0 && step === 0) {
      this.last = next;
      return;
    }
    const isLeap = elapsed <= 0 || step > LEAP_METRES + speed * (1 + elapsed);
    const wasStill = this.before === this.last;
    [this.before, this.last, this.miss] = [isLeap ? next : this.last, next, undefined];
    const by = subtract(shown, this.poseAt(drawn).origin);
    // A run that is paused or stepped shows the very place.
    if (!isLeap && !wasStill && drawn !== time && length(by) < LEAP_METRES)
      this.miss = { by, time: drawn };
  }

  at(time: number): State {
    const pose = this.poseAt(time);
    return { place: geodetic(pose.origin), ...anglesOf(pose) };
  }

  // By axes and not by angles, which flip as a loop passes the vertical.
  private poseAt(time: number): Pose {
    const { before, last, miss } = this;
    const gap = last.time - before.time;
    if (gap <= 0) return last.pose;
    const carried = (key: keyof Pose, furthest: number) => {
      const most = Math.max(furthest, gap);
      const share = clamp(time - last.time, -most, most) / gap;
      return along(last.pose[key], subtract(last.pose[key], before.pose[key]), share);
    };
    const left = miss ? Math.exp(-Math.max(time - miss.time, 0) / this.settling) : 0;
    const origin = along(carried("origin", FURTHEST_MOVE), miss?.by ?? [0, 0, 0], left);
    return facing(origin, carried("x", FURTHEST_TURN), carried("z", FURTHEST_TURN));
  }
}

/** A vehicle whose every frame is known, and the time at which all are drawn with it. */
export interface Ride {
  id: string;
  playhead: Playhead;
  course: Course;
}
