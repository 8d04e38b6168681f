// The outside views of a ridden vehicle.

import type { HeightAt, Subject } from "./camera";
import {
  add,
  along,
  anglesOf,
  clamp,
  distance,
  facing,
  geocentric,
  geodetic,
  levelPose,
  type Place,
  type Pose,
  RADIANS,
  scale,
  subtract,
  travelled,
  turned,
  type Vec,
} from "./space";
import { FIELD_OF_VIEW } from "./view";

const LAG_SECONDS = 0.35;
const LEVELLING_SECONDS = 0.6;
/** The chase camera looks down on the vehicle by this much, and then up to show what is ahead. */
const [CHASE_DIP, CHASE_LIFT] = [13, 7];
const CLEARANCE = 1.2;
const FURTHEST_TOWER = 10_000;
/** A spot is given up when the vehicle is this many of its own radii away. */
const FURTHEST_SPOT = 300;
/** The picture is this many of the vehicle's radii high. */
const TOWER_FRAME = 7;
const NARROWEST_FIELD = 0.4;

const middleOf = ({ pose, eye }: Subject): Vec => along(pose.origin, pose.z, eye[2] * 0.6);

/** Trails a vehicle through any turn or loop, and rolls itself level. */
export class Chase {
  private frame: Pose | undefined;

  pose(
    subject: Subject,
    [right, up]: [number, number],
    range: number,
    heightAt: HeightAt,
    seconds: number,
  ): Pose {
    const centre = middleOf(subject);
    const { x, z } = this.frame ?? turned(levelPose(subject.place), subject.heading);
    const share = 1 - Math.exp(-seconds / LAG_SECONDS);
    const trailing = facing(centre, add(scale(x, 1 - share), scale(subject.pose.x, share)), z);
    const { pitch, roll } = anglesOf(trailing);
    // Near the vertical there is no level to roll to.
    const levelling = (1 - Math.exp(-seconds / LEVELLING_SECONDS)) * Math.cos(pitch * RADIANS) ** 2;
    this.frame = turned(trailing, 0, 0, -roll * levelling);
    const aim = turned(this.frame, right, up - CHASE_DIP);
    const [latitude, longitude, altitude] = geodetic(along(centre, aim.x, -range));
    const eye = geocentric([
      latitude,
      longitude,
      Math.max(altitude, heightAt(latitude, longitude) + CLEARANCE),
    ]);
    return turned(facing(eye, subtract(centre, eye), aim.z), 0, CHASE_LIFT);
  }
}

export interface Tower {
  id: string;
  /** Of its top. */
  place: Place;
}

/** Watches from the nearest tower or, with none in range, from a spot that the vehicle will pass. */
export class Watcher {
  tower: Tower | undefined;
  fieldOfView = FIELD_OF_VIEW;
  private spot: Place | undefined;

  constructor(private readonly towers: Tower[]) {}

  pose(subject: Subject, zoom: number, heightAt: HeightAt): Pose {
    const centre = middleOf(subject);
    const away = (place: Place) => distance(geocentric(place), centre);
    const inRange = this.towers.filter(({ place }) => away(place) < FURTHEST_TOWER);
    this.tower = inRange.sort((a, b) => away(a.place) - away(b.place))[0];
    if (!this.spot || away(this.spot) > FURTHEST_SPOT * subject.radius) {
      const ahead = Math.max(subject.speed * 4, subject.radius * 12);
      const passed = geodetic(along(centre, subject.pose.x, ahead));
      this.spot = travelled(passed, subject.heading + 90, subject.radius * 8);
    }
    const [latitude, longitude, altitude] = this.tower?.place ?? this.spot;
    const lowest = heightAt(latitude, longitude) + Math.max(subject.radius * 1.5, CLEARANCE);
    const place: Place = [latitude, longitude, Math.max(altitude, lowest)];
    const half = Math.atan((subject.radius * TOWER_FRAME) / 2 / zoom / away(place)) / RADIANS;
    this.fieldOfView = clamp(2 * half, NARROWEST_FIELD, FIELD_OF_VIEW);
    const { origin, z } = levelPose(place);
    return facing(origin, subtract(centre, origin), z);
  }
}
