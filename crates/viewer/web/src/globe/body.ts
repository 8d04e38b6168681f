import type { Mirror, MirroredObject } from "../state/mirror";
import type { Damage } from "../stream/protocol";
import type { Model } from "./models/shape";
import {
  between,
  clamp,
  distance,
  geocentric,
  geodetic,
  levelPose,
  METRES_PER_DEGREE,
  mix,
  type Place,
  type Pose,
  RADIANS,
  turned,
  wrap,
} from "./space";
import type { Terrain } from "./terrain/terrain";

/** Where a body reads its object's state, by slot. */
export type States = Pick<
  Mirror,
  "latitude" | "longitude" | "altitude" | "heading" | "pitch" | "roll" | "speed" | "damage"
>;

export interface State {
  place: Place;
  heading: number;
  pitch: number;
  roll: number;
}

/** A jump is a teleport if it is longer than this plus two seconds' travel. */
const TELEPORT_METRES = 50;
/** Half the distance between the wheels that a vehicle is taken to rest on. */
const HALF_WHEELBASE = 2;
/** Ground and water platforms, by the first two fields of their type. */
const [LAND_PLATFORM, SURFACE_SHIP] = ["1:1:", "1:3:"];

/** An object as the 3D view draws it: gliding between the stream's frames, on the drawn ground. */
export class Body {
  place: Place;
  pose: Pose;
  /** The ground under it, facing its way. */
  floor: Pose;
  heading = 0;
  /** Above the drawn ground. */
  height = 0;
  /** How far it was moved to meet the drawn ground. What is attached to it moves as far. */
  lift = 0;
  /** Set by the visualizer that gives it a model. */
  model: Model | undefined;
  /** The camera is inside it. */
  isViewpoint = false;
  /** The camera is in it, or is one of its outside views. It needs no symbol or name. */
  isSubject = false;
  /** During a ride, this takes the place of the glide. */
  reckoned: State | undefined;
  /** As the stream last told. */
  to: State;
  private from: State;
  private start = 0;
  private duration = 0;

  constructor(
    readonly object: MirroredObject,
    private readonly mirror: States,
  ) {
    this.from = this.to = this.reported();
    this.place = this.to.place;
    this.pose = this.floor = levelPose(this.place);
  }

  get speed(): number {
    return this.mirror.speed(this.object.slot);
  }

  get damage(): Damage {
    return this.mirror.damage(this.object.slot);
  }

  get radius(): number {
    return this.model?.radius ?? 0;
  }

  get top(): number {
    return this.model?.top ?? 0;
  }

  get isAfloat(): boolean {
    return this.object.type.startsWith(SURFACE_SHIP);
  }

  /** Sets out for the mirror's state. `simulated` is the seconds since the frame before. */
  aim(now: number, duration: number, simulated: number): void {
    const next = this.reported();
    const jump = distance(geocentric(next.place), geocentric(this.to.place));
    const hasLeapt = jump > TELEPORT_METRES + this.speed * (2 + simulated);
    this.from = hasLeapt ? next : this.stateAt(now);
    [this.to, this.start, this.duration] = [next, now, duration];
  }

  /** `carriedBy` is the lift of what it is attached to. What is solid has an `exact` pose, which it keeps. */
  settle(now: number, terrain: Terrain, carriedBy?: number, exact?: Pose): void {
    const { place, heading, pitch, roll } = this.reckoned ?? this.stateAt(now);
    const [latitude, longitude, reported] = exact ? geodetic(exact.origin) : place;
    const { clamped, kind, type } = this.object;
    const ground = terrain.heightAt(latitude, longitude);
    const { attached_to, lamp } = this.object.traits;
    const isOnGround = !attached_to && !exact && !lamp && (clamped === true || kind === "static");
    const isSubmerged = type.startsWith("1:4:");
    const free = isSubmerged || exact ? reported : Math.max(reported, ground);
    const altitude = isOnGround ? ground : carriedBy === undefined ? free : reported + carriedBy;
    this.place = [latitude, longitude, altitude];
    [this.heading, this.lift, this.height] = [heading, altitude - reported, altitude - ground];

    const rise = (bearing: number) => {
      const step = HALF_WHEELBASE / METRES_PER_DEGREE;
      const north = Math.cos(bearing * RADIANS) * step;
      const east = (Math.sin(bearing * RADIANS) * step) / Math.cos(latitude * RADIANS);
      const ahead = terrain.heightAt(latitude + north, longitude + east);
      const behind = terrain.heightAt(latitude - north, longitude - east);
      return (ahead - behind) / (2 * HALF_WHEELBASE);
    };
    const slope = Math.atan(rise(heading));
    const tilt = Math.atan(rise(heading - 90) * Math.cos(slope));
    const level = levelPose([latitude, longitude, ground]);
    this.floor = turned(level, heading, slope / RADIANS, tilt / RADIANS);
    const isLying = type.startsWith(LAND_PLATFORM) || this.object.traits.posture === "prone";
    const isUpright = kind === "static" || (isOnGround && type.startsWith("3:"));
    if (exact) this.pose = exact;
    else if (isOnGround && isLying) this.pose = this.floor;
    else if (isUpright) this.pose = turned(levelPose(this.place), heading);
    else this.pose = turned(levelPose(this.place), heading, pitch, roll);
  }

  private stateAt(now: number): State {
    const { from, to } = this;
    if (now >= this.start + this.duration) return to;
    const share = clamp((now - this.start) / this.duration, 0, 1);
    return {
      place: between(from.place, to.place, share),
      heading: from.heading + wrap(to.heading - from.heading) * share,
      pitch: mix(from.pitch, to.pitch, share),
      roll: from.roll + wrap(to.roll - from.roll) * share,
    };
  }

  private reported(): State {
    const { mirror } = this;
    const { slot } = this.object;
    return {
      place: reportedPlace(mirror, slot),
      heading: mirror.heading(slot),
      pitch: mirror.pitch(slot),
      roll: mirror.roll(slot),
    };
  }
}

export function reportedPlace(mirror: States, slot: number): Place {
  return [mirror.latitude(slot), mirror.longitude(slot), mirror.altitude(slot)];
}
