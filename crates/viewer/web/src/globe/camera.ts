import { Chase, type Tower, Watcher } from "./seat-cameras";
import {
  along,
  clamp,
  geodetic,
  levelPose,
  moved,
  type Place,
  type Pose,
  RADIANS,
  travelled,
  turned,
  type Vec,
  within,
  wrap,
} from "./space";
import { FIELD_OF_VIEW } from "./view";

export const CAMERA_MODES = ["orbit", "follow", "first-person", "free"] as const;
/** Only a ride offers the last two. */
export type CameraMode = (typeof CAMERA_MODES)[number] | "chase" | "tower";

/** The object that a camera follows, or looks out of. */
export interface Subject {
  place: Place;
  pose: Pose;
  heading: number;
  speed: number;
  /** In its own frame. */
  eye: Vec;
  radius: number;
}

export type HeightAt = (latitude: number, longitude: number) => number;

const NEAREST = 1;
const FARTHEST = 4e7;
const CLEARANCE = 0.6;
/** Between these ranges the camera tips to look straight down, so the Earth stays in the picture. */
const TIPPING_RANGES = [1e5, 6e6] as const;
/** Among bodies, the least distances are this share of the usual. */
const TABLE_TOP_SCALE = 0.04;
const TURN_LAG_SECONDS = 0.5;
/** Wide enough to keep the runway in sight with the nose high. */
const FIELD_FROM_INSIDE = 56;
const CHASE_RADII = 3.4;

/** Where the user looks from. Angles are degrees, and pitch is negative looking down. */
export class Camera {
  mode: CameraMode = "orbit";
  /** What it circles, or for a free camera where it is. */
  focus: Place = [0, 0, 0];
  /** In first person, this and the pitch are against the body. */
  heading = 0;
  pitch = -30;
  range = 2e7;
  /** Degrees to the right and up that a held key or stick adds, from a seat. */
  glance: [right: number, up: number] = [0, 0];
  private chase = new Chase();
  private watcher = new Watcher([]);
  private subjectHeading: number | undefined;
  private last: Pose = levelPose([0, 0, this.range]);

  constructor(private readonly isAmongBodies: () => boolean = () => false) {}

  /** What the least distances are multiplied by. */
  get scale(): number {
    return this.isAmongBodies() ? TABLE_TOP_SCALE : 1;
  }

  get fieldOfView(): number {
    if (this.mode === "tower") return this.watcher.fieldOfView;
    return this.mode === "first-person" ? FIELD_FROM_INSIDE : FIELD_OF_VIEW;
  }

  /** The id of the tower that it stands on. */
  get towerId(): string | undefined {
    return this.mode === "tower" ? this.watcher.tower?.id : undefined;
  }

  /** A free camera starts from the picture as it is, and gives that picture back. */
  setMode(
    mode: CameraMode,
    subject: Subject | undefined,
    heightAt: HeightAt,
    towers: Tower[] = [],
  ): void {
    const previous = this.mode;
    this.mode = mode;
    this.subjectHeading = undefined;
    if (mode === "first-person") {
      [this.heading, this.pitch] = [0, 0];
    } else if ((mode === "chase" || mode === "tower") && subject) {
      [this.heading, this.pitch, this.chase] = [0, 0, new Chase()];
      this.watcher = new Watcher(towers);
      this.range = this.chaseRange(subject);
    } else if (mode === "follow" && subject) {
      [this.heading, this.pitch] = [
        subject.heading + 25,
        subject.radius < 1 && this.isAmongBodies() ? -24 : -14,
      ];
      this.range = Math.max(subject.radius * 5.5, 7 * this.scale);
    } else if (mode === "free") {
      this.standAtLastPose();
    } else if (previous !== "orbit" && previous !== "follow") {
      this.standAtLastPose();
      const above = Math.max(
        this.focus[2] - heightAt(this.focus[0], this.focus[1]),
        20 * this.scale,
      );
      this.pitch = Math.min(this.pitch, -10);
      this.range = above / Math.sin(-this.pitch * RADIANS);
      const ahead = Math.min(this.range * Math.cos(this.pitch * RADIANS), TIPPING_RANGES[0]);
      this.focus = travelled(this.focus, this.heading, ahead);
    }
  }

  turn(right: number, up: number): void {
    this.heading = wrap(this.heading + right);
    const highest = { orbit: -1, follow: 30, "first-person": 89, free: 89, chase: 60, tower: 0 }[
      this.mode
    ];
    this.pitch = clamp(this.pitch + up, -90, highest);
  }

  zoom(factor: number): void {
    this.range = clamp(this.range / factor, NEAREST * this.scale, FARTHEST);
  }

  /** Over the ground, in metres against the heading. */
  slide(forward: number, right: number): void {
    const bearing = this.heading + Math.atan2(right, forward) / RADIANS;
    this.shiftTo(travelled(this.focus, bearing, Math.hypot(forward, right)));
  }

  shiftTo([latitude, longitude]: Place): void {
    this.focus = [clamp(latitude, -89.9, 89.9), wrap(longitude), this.focus[2]];
  }

  /** Moves a free camera: along its line of sight, sideways, and straight up. */
  fly(forward: number, right: number, up: number): void {
    const pose = turned(levelPose(this.focus), this.heading, this.pitch);
    const [latitude, longitude, altitude] = geodetic(within(pose, [forward, -right, 0]));
    this.focus = [latitude, longitude, Math.min(altitude + up, FARTHEST)];
  }

  /** Its pose now, `seconds` after the last. It is never under the ground. */
  pose(subject: Subject | undefined, heightAt: HeightAt, seconds: number): Pose {
    const [right, up] = [this.heading + this.glance[0], this.pitch + this.glance[1]];
    if (this.mode === "first-person" && subject) {
      this.last = turned(moved(subject.pose, subject.eye), right, up);
    } else if (this.mode === "chase" && subject) {
      this.last = this.chase.pose(subject, [right, up], this.range, heightAt, seconds);
    } else if (this.mode === "tower" && subject) {
      this.last = this.watcher.pose(subject, this.chaseRange(subject) / this.range, heightAt);
    } else if (this.mode === "free") {
      this.focus = aboveGround(this.focus, heightAt, CLEARANCE * this.scale);
      this.last = turned(levelPose(this.focus), this.heading, this.pitch);
    } else {
      const [latitude, longitude] = this.focus;
      if (this.mode === "follow" && subject) this.trail(subject, seconds);
      else this.focus = [latitude, longitude, heightAt(latitude, longitude)];
      this.last = this.circling(heightAt);
    }
    return this.last;
  }

  private chaseRange({ radius }: Subject): number {
    return Math.max(radius * CHASE_RADII, 6 * this.scale);
  }

  private trail({ place, heading, eye }: Subject, seconds: number): void {
    this.focus = [place[0], place[1], place[2] + eye[2] * 0.6];
    const before = this.subjectHeading ?? heading;
    const turn = wrap(heading - before) * (1 - Math.exp(-seconds / TURN_LAG_SECONDS));
    this.subjectHeading = before + turn;
    this.heading = wrap(this.heading + turn);
  }

  private circling(heightAt: HeightAt): Pose {
    const [low, high] = TIPPING_RANGES;
    const tipped = clamp(Math.log(this.range / low) / Math.log(high / low), 0, 1);
    const level = levelPose(this.focus);
    const at = (pitch: number): Pose => {
      const pose = turned(level, this.heading, pitch);
      return { ...pose, origin: along(pose.origin, pose.x, -this.range) };
    };
    const isClear = (pitch: number) => {
      const [latitude, longitude, altitude] = geodetic(at(pitch).origin);
      return altitude >= heightAt(latitude, longitude) + CLEARANCE * this.scale;
    };
    let blocked = this.pitch + (-90 - this.pitch) * tipped;
    if (isClear(blocked)) return at(blocked);
    // It rides up the slope behind it, and so keeps the focus in the middle.
    let clear = -90;
    for (let round = 0; round < 20; round++) {
      const middle = (blocked + clear) / 2;
      if (isClear(middle)) clear = middle;
      else blocked = middle;
    }
    return at(clear);
  }

  private standAtLastPose(): void {
    this.focus = geodetic(this.last.origin);
    const { heading, pitch } = attitudeOf(this.last);
    [this.heading, this.pitch] = [heading, pitch];
  }
}

export function attitudeOf(pose: Pose): { heading: number; pitch: number; roll: number } {
  const level = levelPose(geodetic(pose.origin));
  const on = (axis: Vec, to: Vec) => axis[0] * to[0] + axis[1] * to[1] + axis[2] * to[2];
  const rise = clamp(on(pose.x, level.z), -1, 1);
  // Looking straight down, the top of the picture gives the heading.
  const ahead = rise < -0.999 ? pose.z : pose.x;
  return {
    heading: Math.atan2(-on(ahead, level.y), on(ahead, level.x)) / RADIANS,
    pitch: Math.asin(rise) / RADIANS,
    roll: Math.atan2(on(pose.y, level.z), on(pose.z, level.z)) / RADIANS,
  };
}

function aboveGround(
  [latitude, longitude, altitude]: Place,
  heightAt: HeightAt,
  clearance: number,
): Place {
  return [latitude, longitude, Math.max(altitude, heightAt(latitude, longitude) + clearance)];
}
