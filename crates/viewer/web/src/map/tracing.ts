// Turns figures into points on the screen.

import type { Element } from "../elements/elements";
import { type Figure, reachOf } from "../elements/figures";
import type { LatLon } from "../stream/protocol";
import { travel } from "./geodesy";
import type { MapModel } from "./map-model";
import {
  clamp,
  mercatorX,
  mercatorY,
  metresPerUnit,
  type Point,
  RADIANS_PER_DEGREE,
  unproject,
} from "./mercator";

/** How far a chord may stray from its arc. */
const SAG_PIXELS = 0.3;
const MOST_CHORDS = 360;
/** Under this, the map's stretching cannot be seen. */
const FLAT_METRES = 2000;
const LEAST_PIXELS = 1.5;

/** Whether any of a figure could be seen. */
export function isInView(map: MapModel, figure: Figure, now: number): boolean {
  const { view, motion, mirror } = map;
  if (!map.mode.shows(figure.visualType)) return false;
  if (figure.until !== undefined && figure.until < (mirror.clock?.time ?? 0)) return false;
  const at = motion.locate(figure.slot, now, { x: 0, y: 0 });
  const reach = reachOf(figure) * (figure.inPixels ? 1 : view.scale / metresPerUnit(at.y));
  // Twice, because the map stretches towards the poles.
  return (
    reach >= LEAST_PIXELS &&
    view.contains({ x: view.screenX(at.x), y: view.screenY(at.y) }, 2 * reach)
  );
}

/** Its lines. A closed one ends where it begins. */
export function trace(map: MapModel, figure: Figure, now: number): Point[][] {
  const { view, motion, mirror, elements } = map;
  const locate = (slot: number) => motion.locateOnScreen(slot, now, view, { x: 0, y: 0 });
  const linkTo = ({ object }: Element) => [locate(figure.slot), locate(object.slot)];
  switch (figure.form) {
    case "shot":
      return [
        [map.pixelOf([figure.from[0], figure.from[1]]), map.pixelOf([figure.to[0], figure.to[1]])],
      ];
    case "link": {
      const other = elements.get(figure.to);
      return other ? [linkTo(other)] : [];
    }
    case "spokes": {
      const unit = elements.get(mirror.objectAt(figure.slot)?.id ?? "");
      return unit ? Array.from(elements.echelons.membersOf(unit), linkTo) : [];
    }
  }

  const around = new Surroundings(map, figure.slot, now, figure.inPixels);
  if ("points" in figure) {
    const line = figure.points.map(([forward, right]) => around.offset(forward, right));
    return [figure.form === "polygon" ? [...line, ...line.slice(0, 1)] : line];
  }
  if (figure.form === "circle") return [around.arc(figure.radius, 0, 360)];
  const angle = clamp(figure.angle, 0, 360);
  const arc = around.arc(figure.radius, around.heading + figure.azimuth - angle / 2, angle);
  return [[around.centre, ...arc, around.centre]];
}

/** The screen round an object. */
export class Surroundings {
  readonly centre: Point;
  readonly heading: number;
  private readonly place: LatLon;
  private readonly pixelsPerLength: number;

  constructor(
    private readonly map: MapModel,
    slot: number,
    now: number,
    private readonly inPixels = false,
  ) {
    const { view, motion, mirror } = map;
    const at = motion.locate(slot, now, { x: 0, y: 0 });
    this.centre = { x: view.screenX(at.x), y: view.screenY(at.y) };
    this.heading = mirror.heading(slot);
    this.place = unproject(at);
    this.pixelsPerLength = inPixels ? 1 : view.scale / metresPerUnit(at.y);
  }

  offset(forward: number, right: number): Point {
    return this.at(
      this.heading + Math.atan2(right, forward) / RADIANS_PER_DEGREE,
      Math.hypot(forward, right),
    );
  }

  arc(radius: number, from: number, angle: number): Point[] {
    const step = Math.sqrt((8 * SAG_PIXELS) / Math.abs(radius * this.pixelsPerLength));
    const chords = clamp(Math.ceil((angle * RADIANS_PER_DEGREE) / step), 1, MOST_CHORDS);
    return Array.from({ length: chords + 1 }, (_, index) =>
      this.at(from + (angle * index) / chords, radius),
    );
  }

  private at(bearing: number, length: number): Point {
    const { centre, place } = this;
    const { view } = this.map;
    if (this.inPixels || length < FLAT_METRES) {
      const [pixels, radians] = [length * this.pixelsPerLength, bearing * RADIANS_PER_DEGREE];
      return { x: centre.x + pixels * Math.sin(radians), y: centre.y - pixels * Math.cos(radians) };
    }
    const [latitude, longitude] = travel(place, bearing, length);
    const east = mercatorX(longitude) - mercatorX(place[1]);
    return { x: centre.x + east * view.scale, y: view.screenY(mercatorY(latitude)) };
  }
}
