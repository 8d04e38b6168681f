import type { Point } from "../map/mercator";
import type { LatLon, Place } from "../stream/protocol";

const RADIANS = Math.PI / 180;
const METRES_PER_DEGREE = 111_195;

export function pixelsBetween(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** The map repeats, so a click may be beyond 180 degrees. */
function wrapped(longitude: number): number {
  return longitude - 360 * Math.round(longitude / 360);
}

/** As a scenario writes a position, to about a millimetre. */
export function written([latitude, longitude]: LatLon): { lat: number; lon: number } {
  return { lat: Number(latitude.toFixed(8)), lon: Number(wrapped(longitude).toFixed(8)) };
}

/** Whole degrees clockwise from north. */
export function bearing(from: LatLon, to: LatLon): number {
  const east = wrapped(to[1] - from[1]) * Math.cos(from[0] * RADIANS);
  return (Math.round(Math.atan2(east, to[0] - from[0]) / RADIANS) + 360) % 360;
}

/** Good for short distances. */
export function ahead(
  [latitude, longitude, altitude]: Place,
  heading: number,
  metres: number,
): Place {
  const degrees = metres / METRES_PER_DEGREE;
  const east = (degrees * Math.sin(heading * RADIANS)) / Math.cos(latitude * RADIANS);
  return [latitude + degrees * Math.cos(heading * RADIANS), longitude + east, altitude];
}

export function shifted(place: LatLon, from: LatLon, to: LatLon): Place {
  return [place[0] + to[0] - from[0], place[1] + wrapped(to[1] - from[1])];
}

export function halfway(a: LatLon, b: LatLon): Place {
  return [(a[0] + b[0]) / 2, a[1] + wrapped(b[1] - a[1]) / 2];
}
