// Web Mercator on a unit square: x runs east from 180°W, and y south from 85.05°N.

import type { Bounds, LatLon } from "../stream/protocol";

export const RADIANS_PER_DEGREE = Math.PI / 180;
const EQUATOR_METRES = 40_075_016.686;

/** On the unit square or in CSS pixels, as its user says. */
export interface Point {
  x: number;
  y: number;
}

/** Part of the unit square. Across the date line `right` goes past 1. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function mercatorX(longitude: number): number {
  return longitude / 360 + 0.5;
}

/** Latitudes beyond the map's edge are put on it. */
export function mercatorY(latitude: number): number {
  const sine = Math.sin(latitude * RADIANS_PER_DEGREE);
  return clamp(0.5 - Math.log((1 + sine) / (1 - sine)) / (4 * Math.PI), 0, 1);
}

export function project([latitude, longitude]: LatLon): Point {
  return { x: mercatorX(longitude), y: mercatorY(latitude) };
}

export function unproject({ x, y }: Point): [latitude: number, longitude: number] {
  const latitude = Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) / RADIANS_PER_DEGREE;
  return [latitude, (x - Math.floor(x) - 0.5) * 360];
}

/** An eastward difference, taken the short way round the world. */
export function shortWay(difference: number): number {
  return difference - Math.round(difference);
}

/** The length on the ground of the square's whole width, at this y. */
export function metresPerUnit(y: number): number {
  return EQUATOR_METRES / Math.cosh(Math.PI * (1 - 2 * y));
}

export function boxOf({ south, west, north, east }: Bounds): Box {
  return {
    left: mercatorX(west),
    right: mercatorX(east) + (west > east ? 1 : 0),
    top: mercatorY(north),
    bottom: mercatorY(south),
  };
}

export function holds({ left, top, right, bottom }: Box, { x, y }: Point): boolean {
  return y >= top && y <= bottom && x - Math.floor(x - left) <= right;
}

/** The narrowest box round the points, which may cross the date line. */
export function boxAround(points: readonly Point[]): Box | undefined {
  const xs = Float64Array.from(points, ({ x }) => x - Math.floor(x)).sort();
  const last = xs.at(-1);
  if (last === undefined) return undefined;
  const box = { left: 0, right: 0, top: 1, bottom: 0 };
  // What the box leaves out is the widest gap between neighbours.
  let widestGap = -1;
  let previous = last - 1;
  for (const x of xs) {
    if (x - previous > widestGap) {
      widestGap = x - previous;
      box.left = x;
      box.right = previous + 1;
    }
    previous = x;
  }
  for (const { y } of points) {
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}
