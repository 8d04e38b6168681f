// Geocentric vectors and poses, in doubles. Only differences from the eye ever reach the GPU.

export type Vec = readonly [x: number, y: number, z: number];
export type Place = readonly [latitude: number, longitude: number, altitude: number];

/** An origin and three axes. A body's `x` is forward, its `y` left and its `z` up. */
export interface Pose {
  origin: Vec;
  x: Vec;
  y: Vec;
  z: Vec;
}

export const RADIANS = Math.PI / 180;
export const EQUATOR_RADIUS = 6378137;
export const POLAR_RADIUS = 6356752.314245;
export const METRES_PER_DEGREE = EQUATOR_RADIUS * RADIANS;
const ECCENTRICITY_SQUARED = 1 - (POLAR_RADIUS / EQUATOR_RADIUS) ** 2;

export const add = (a: Vec, b: Vec): Vec => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec, b: Vec): Vec => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec, by: number): Vec => [a[0] * by, a[1] * by, a[2] * by];
export const dot = (a: Vec, b: Vec): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec, b: Vec): number => length(subtract(a, b));
export const unit = (a: Vec): Vec => scale(a, 1 / (length(a) || 1));
export const mix = (a: number, b: number, share: number): number => a + (b - a) * share;
export const clamp = (a: number, least: number, most: number): number =>
  Math.min(Math.max(a, least), most);

export function cross(a: Vec, b: Vec): Vec {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function along(from: Vec, direction: Vec, by: number): Vec {
  return [from[0] + direction[0] * by, from[1] + direction[1] * by, from[2] + direction[2] * by];
}

/** The same angle, from -180 to 180 degrees. */
export function wrap(degrees: number): number {
  return degrees - 360 * Math.floor((degrees + 180) / 360);
}

/** Sea level is taken to be the ellipsoid, as it is for everything else that is drawn. */
export function geocentric([latitude, longitude, altitude]: Place): Vec {
  const sine = Math.sin(latitude * RADIANS);
  const normal = EQUATOR_RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);
  const fromAxis = (normal + altitude) * Math.cos(latitude * RADIANS);
  return [
    fromAxis * Math.cos(longitude * RADIANS),
    fromAxis * Math.sin(longitude * RADIANS),
    (normal * (1 - ECCENTRICITY_SQUARED) + altitude) * sine,
  ];
}

export function geodetic([x, y, z]: Vec): Place {
  const fromAxis = Math.sqrt(x * x + y * y);
  let latitude = Math.atan2(z, fromAxis * (1 - ECCENTRICITY_SQUARED));
  let altitude = 0;
  for (let round = 0; round < 4; round++) {
    const sine = Math.sin(latitude);
    const root = Math.sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);
    altitude = fromAxis * Math.cos(latitude) + z * sine - EQUATOR_RADIUS * root;
    latitude = Math.atan2(z + (ECCENTRICITY_SQUARED * EQUATOR_RADIUS * sine) / root, fromAxis);
  }
  return [latitude / RADIANS, Math.atan2(y, x) / RADIANS, altitude];
}

/** Level, and facing north. */
export function levelPose(place: Place): Pose {
  const [sinLat, cosLat] = [Math.sin(place[0] * RADIANS), Math.cos(place[0] * RADIANS)];
  const [sinLon, cosLon] = [Math.sin(place[1] * RADIANS), Math.cos(place[1] * RADIANS)];
  return {
    origin: geocentric(place),
    x: [-sinLat * cosLon, -sinLat * sinLon, cosLat],
    y: [sinLon, -cosLon, 0],
    z: [cosLat * cosLon, cosLat * sinLon, sinLat],
  };
}

/** Turned to the right, then nose up, then right side down, in degrees. */
export function turned(pose: Pose, heading: number, pitch = 0, roll = 0): Pose {
  let { x, y, z } = pose;
  if (heading) [y, x] = rotate(y, x, heading);
  if (pitch) [x, z] = rotate(x, z, pitch);
  if (roll) [y, z] = rotate(y, z, roll);
  return { origin: pose.origin, x, y, z };
}

/** Looking along `ahead`, with its top as near to `up` as can be. */
export function facing(origin: Vec, ahead: Vec, up: Vec): Pose {
  const x = unit(ahead);
  const y = unit(cross(up, x));
  return { origin, x, y, z: cross(x, y) };
}

/** The angles that turn a level pose into this one. */
export function anglesOf(pose: Pose): { heading: number; pitch: number; roll: number } {
  const level = levelPose(geodetic(pose.origin));
  const heading = Math.atan2(-dot(pose.x, level.y), dot(pose.x, level.x)) / RADIANS;
  const pitch = Math.asin(clamp(dot(pose.x, level.z), -1, 1)) / RADIANS;
  const unrolled = turned(level, heading, pitch);
  const roll = Math.atan2(dot(pose.y, unrolled.z), dot(pose.y, unrolled.y)) / RADIANS;
  return { heading, pitch, roll };
}

function rotate(from: Vec, towards: Vec, degrees: number): [Vec, Vec] {
  const [sine, cosine] = [Math.sin(degrees * RADIANS), Math.cos(degrees * RADIANS)];
  return [along(scale(from, cosine), towards, sine), along(scale(towards, cosine), from, -sine)];
}

/** Where a point of the pose's own frame is. */
export function within(pose: Pose, [forward, left, up]: Vec): Vec {
  return along(along(along(pose.origin, pose.x, forward), pose.y, left), pose.z, up);
}

export function moved(pose: Pose, by: Vec): Pose {
  return { ...pose, origin: within(pose, by) };
}

export function stretched({ origin, x, y, z }: Pose, by: Vec): Pose {
  return { origin, x: scale(x, by[0]), y: scale(y, by[1]), z: scale(z, by[2]) };
}

/** So many metres away on a bearing, along a great circle. */
export function travelled(from: Place, bearing: number, metres: number): Place {
  const level = turned(levelPose([from[0], from[1], 0]), bearing);
  const angle = metres / EQUATOR_RADIUS;
  const [x, y, z] = along(scale(level.z, Math.cos(angle)), level.x, Math.sin(angle));
  return [Math.atan2(z, Math.hypot(x, y)) / RADIANS, Math.atan2(y, x) / RADIANS, from[2]];
}

/** Part of the way, going the short way round the date line. */
export function between(from: Place, to: Place, share: number): Place {
  const longitude = wrap(from[1] + wrap(to[1] - from[1]) * share);
  return [mix(from[0], to[0], share), longitude, mix(from[2], to[2], share)];
}

/** From 0 to 1, and always the same for one seed. */
export function scatter(seed: number): number {
  let bits = Math.imul(seed ^ 0x9e3779b9, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0xc2b2ae35);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}
