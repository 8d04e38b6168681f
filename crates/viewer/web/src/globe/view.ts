import type { Point } from "../map/mercator";
import {
  along,
  distance,
  dot,
  geodetic,
  length,
  type Place,
  POLAR_RADIUS,
  type Pose,
  RADIANS,
  subtract,
  unit,
  type Vec,
} from "./space";

/** From the top of the picture to the bottom. */
export const FIELD_OF_VIEW = 45;
/** A ball that is inside the Earth everywhere, so whatever it hides is truly hidden. */
const CORE_RADIUS = POLAR_RADIUS - 500;

/** What a camera sees in one frame. It looks along its pose's `x`. */
export class View {
  readonly eye: Vec;
  readonly place: Place;
  /** Pixels for something as large as it is far. */
  readonly focalLength: number;

  constructor(
    readonly pose: Pose,
    readonly width: number,
    readonly height: number,
    readonly fieldOfView = FIELD_OF_VIEW,
  ) {
    this.eye = pose.origin;
    this.place = geodetic(pose.origin);
    this.focalLength = height / 2 / Math.tan((fieldOfView / 2) * RADIANS);
  }

  /** Writes a point for the GPU. The subtraction is done in doubles, so near things stay steady. */
  writeRelative(point: Vec, out: Float32Array, at: number): void {
    out[at] = point[0] - this.eye[0];
    out[at + 1] = point[1] - this.eye[1];
    out[at + 2] = point[2] - this.eye[2];
  }

  /** Nothing for a point behind the eye. */
  pixelOf(point: Vec): Point | undefined {
    const offset = subtract(point, this.eye);
    const depth = dot(offset, this.pose.x);
    if (depth <= 0) return undefined;
    return {
      x: this.width / 2 - (dot(offset, this.pose.y) / depth) * this.focalLength,
      y: this.height / 2 - (dot(offset, this.pose.z) / depth) * this.focalLength,
    };
  }

  rayThrough({ x, y }: Point): Vec {
    const level = along(this.pose.x, this.pose.y, (this.width / 2 - x) / this.focalLength);
    return unit(along(level, this.pose.z, (this.height / 2 - y) / this.focalLength));
  }

  pixelsPerMetre(at: Vec): number {
    return this.focalLength / Math.max(distance(at, this.eye), 0.01);
  }

  /** Whether any of a ball may be in the picture. */
  sees(centre: Vec, radius: number): boolean {
    const offset = subtract(centre, this.eye);
    const depth = dot(offset, this.pose.x);
    const fits = (axis: Vec, tangent: number) =>
      Math.abs(dot(offset, axis)) - depth * tangent <= radius * Math.sqrt(1 + tangent * tangent);
    return (
      fits(this.pose.z, this.height / 2 / this.focalLength) &&
      fits(this.pose.y, this.width / 2 / this.focalLength) &&
      !this.isOverHorizon(centre, radius)
    );
  }

  isOverHorizon(centre: Vec, radius: number): boolean {
    const reach = toHorizon(length(this.eye)) + toHorizon(length(centre) + radius);
    return distance(centre, this.eye) - radius > reach;
  }
}

function toHorizon(fromCentre: number): number {
  return Math.sqrt(Math.max(fromCentre ** 2 - CORE_RADIUS ** 2, 0));
}
