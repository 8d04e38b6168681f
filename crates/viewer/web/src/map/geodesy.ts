// Distances and offsets on WGS 84, good to a small part of a pixel at the scale that shows them.

import type { LatLon } from "../stream/protocol";
import { RADIANS_PER_DEGREE } from "./mercator";

const EQUATORIAL_RADIUS = 6_378_137;
const FLATTENING = 1 / 298.257223563;
const ECCENTRICITY_SQUARED = FLATTENING * (2 - FLATTENING);

/** The radii of curvature along the meridian and across it. */
function radiiAt(latitude: number): [north: number, east: number] {
  const squeeze = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude) ** 2;
  const east = EQUATORIAL_RADIUS / Math.sqrt(squeeze);
  return [(east * (1 - ECCENTRICITY_SQUARED)) / squeeze, east];
}

/** The place so many metres away on a bearing. Its longitude may run on past the date line. */
export function travel(
  from: LatLon,
  bearing: number,
  metres: number,
): [latitude: number, longitude: number] {
  const latitude = from[0] * RADIANS_PER_DEGREE;
  const [northRadius, eastRadius] = radiiAt(latitude);
  const north = (metres * Math.cos(bearing * RADIANS_PER_DEGREE)) / northRadius;
  const east = (metres * Math.sin(bearing * RADIANS_PER_DEGREE)) / eastRadius;
  const arc = Math.hypot(north, east);
  const shrink = arc === 0 ? 1 : Math.sin(arc) / arc;
  const [sine, cosine] = [Math.sin(latitude), Math.cos(latitude)];
  const up = sine * Math.cos(arc) + cosine * north * shrink;
  const out = cosine * Math.cos(arc) - sine * north * shrink;
  return [
    Math.atan2(up, Math.hypot(out, east * shrink)) / RADIANS_PER_DEGREE,
    from[1] + Math.atan2(east * shrink, out) / RADIANS_PER_DEGREE,
  ];
}

/** The length by Lambert's formula, and the bearing at the start. */
export function measure(from: LatLon, to: LatLon): { metres: number; bearing: number } {
  const reduced = (degrees: number) =>
    Math.atan((1 - FLATTENING) * Math.tan(degrees * RADIANS_PER_DEGREE));
  const [first, second] = [reduced(from[0]), reduced(to[0])];
  const turn = (to[1] - from[1]) * RADIANS_PER_DEGREE;
  const east = Math.cos(second) * Math.sin(turn);
  const north =
    Math.cos(first) * Math.sin(second) - Math.sin(first) * Math.cos(second) * Math.cos(turn);
  const up =
    Math.sin(first) * Math.sin(second) + Math.cos(first) * Math.cos(second) * Math.cos(turn);
  const arc = Math.atan2(Math.hypot(east, north), up);
  if (arc === 0) return { metres: 0, bearing: 0 };
  const [mean, half] = [(first + second) / 2, (second - first) / 2];
  const x = (arc - Math.sin(arc)) * ((Math.sin(mean) * Math.cos(half)) / Math.cos(arc / 2)) ** 2;
  const y = (arc + Math.sin(arc)) * ((Math.cos(mean) * Math.sin(half)) / Math.sin(arc / 2)) ** 2;
  const northward = north * Math.sqrt(1 - ECCENTRICITY_SQUARED * Math.cos(first) ** 2);
  return {
    metres: EQUATORIAL_RADIUS * (arc - (FLATTENING / 2) * (x + y)),
    bearing: (Math.atan2(east, northward) / RADIANS_PER_DEGREE + 360) % 360,
  };
}
