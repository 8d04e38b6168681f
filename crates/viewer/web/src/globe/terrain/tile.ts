import type { Bounds } from "../../stream/protocol";
import { clamp, distance, geocentric, METRES_PER_DEGREE, mix, type Vec } from "../space";

export const CELLS = 64;
/** A tile's own posts, and one more all round. */
export const POSTS = CELLS + 3;
const WATER = 1;
const OUTSIDE = 2;
/** Shallows are as wide as this level's cells. Finer tiles inherit them, so they never jump. */
const SHALLOWS_LEVEL = 10;

/** Values at each post, in rows from the north. All but the heights run from 0 to 1. */
export interface Posts {
  heights: Float32Array;
  water: Float32Array;
  outside: Float32Array;
}

export function decodePosts(buffer: ArrayBuffer): Posts {
  const count = POSTS * POSTS;
  if (buffer.byteLength !== count * 5) {
    throw new Error(`a tile of heights has ${buffer.byteLength} bytes, and not ${count * 5}`);
  }
  const cover = new Uint8Array(buffer, count * 4);
  return {
    heights: new Float32Array(buffer, 0, count).map((height) => height || 0),
    water: new Float32Array(cover).map((kind) => Number(kind === WATER)),
    outside: new Float32Array(cover).map((kind) => Number(kind === OUTSIDE)),
  };
}

/** The bare ellipsoid, which is drawn until the server has answered. */
export function barePosts(): Posts {
  const zeros = new Float32Array(POSTS * POSTS);
  return { heights: zeros, water: zeros, outside: zeros.map(() => 1) };
}

export function boundsOf(level: number, x: number, y: number): Bounds {
  const span = 180 / 2 ** level;
  const [west, north] = [x * span - 180, 90 - y * span];
  return { west, north, east: west + span, south: north - span };
}

/** A square of the geographic quadtree, with its heights. */
export class Tile {
  readonly bounds: Bounds;
  /** In degrees. */
  readonly span: number;
  readonly centre: Vec;
  /** Of a ball about the centre that holds it all. */
  readonly radius: number;
  readonly lowest: number;
  readonly highest: number;
  /** How much land is near each post. */
  readonly shallows: Float32Array;
  /** North-west, north-east, south-west and south-east, as far as they have arrived. */
  children: (Tile | undefined)[] = [];
  /** Whether its children were drawn in its place when it was last looked at. */
  isSplit = false;
  usedIn = 0;

  constructor(
    readonly level: number,
    readonly x: number,
    readonly y: number,
    readonly posts: Posts,
    readonly parent?: Tile,
  ) {
    this.bounds = boundsOf(level, x, y);
    const { west, east, south, north } = this.bounds;
    this.span = east - west;
    this.lowest = posts.heights.reduce((a, b) => Math.min(a, b));
    this.highest = posts.heights.reduce((a, b) => Math.max(a, b));
    const middle = (this.lowest + this.highest) / 2;
    this.centre = geocentric([(south + north) / 2, (west + east) / 2, middle]);
    const reach = (latitude: number, height: number) =>
      distance(this.centre, geocentric([latitude, west, height]));
    this.radius = Math.max(
      ...[south, north].flatMap((edge) => [reach(edge, this.lowest), reach(edge, this.highest)]),
    );
    this.shallows =
      parent && level > SHALLOWS_LEVEL ? quarter(parent.shallows, x, y) : landNearby(posts);
  }

  get metres(): number {
    return this.span * METRES_PER_DEGREE;
  }

  /** Exactly on the mesh, whose cells are cut from north-west to south-east. */
  heightAt(latitude: number, longitude: number): number {
    const [at, east, south] = this.cellAt(latitude, longitude);
    const { heights } = this.posts;
    const [first, last] = [heights[at] ?? 0, heights[at + POSTS + 1] ?? 0];
    const corner = heights[east > south ? at + 1 : at + POSTS] ?? 0;
    return (
      first + (corner - first) * Math.max(east, south) + (last - corner) * Math.min(east, south)
    );
  }

  childAt(latitude: number, longitude: number): Tile | undefined {
    const half = this.span / 2;
    const isEast = longitude >= this.bounds.west + half;
    return this.children[Number(isEast) + (latitude < this.bounds.north - half ? 2 : 0)];
  }

  /** A child's posts, where the server would have nothing to add. */
  postsOfChild(x: number, y: number): Posts {
    const { heights, water, outside } = this.posts;
    return {
      heights: quarter(heights, x, y),
      water: quarter(water, x, y),
      outside: quarter(outside, x, y),
    };
  }

  private cellAt(latitude: number, longitude: number): [at: number, east: number, south: number] {
    const u = clamp(((longitude - this.bounds.west) / this.span) * CELLS, 0, CELLS);
    const v = clamp(((this.bounds.north - latitude) / this.span) * CELLS, 0, CELLS);
    const [column, row] = [Math.floor(u), Math.floor(v)];
    return [(row + 1) * POSTS + column + 1, u - column, v - row];
  }
}

function quarter(values: Float32Array, x: number, y: number): Float32Array {
  if (values.every((value) => value === values[0])) return values;
  const out = new Float32Array(values.length);
  for (let row = 0; row < POSTS; row++) {
    const v = (row + 1 + (y % 2) * CELLS) / 2;
    for (let column = 0; column < POSTS; column++) {
      const u = (column + 1 + (x % 2) * CELLS) / 2;
      const at = Math.floor(v) * POSTS + Math.floor(u);
      const upper = mix(values[at] ?? 0, values[at + 1] ?? 0, u % 1);
      const lower = mix(values[at + POSTS] ?? 0, values[at + POSTS + 1] ?? 0, u % 1);
      out[row * POSTS + column] = mix(upper, lower, v % 1);
    }
  }
  return out;
}

function landNearby({ water, outside }: Posts): Float32Array {
  return blurred(water.map((wet, at) => 1 - wet - (outside[at] ?? 0)));
}

/** Each post mixed with the eight round it. */
export function blurred(values: Float32Array): Float32Array {
  if (values.every((value) => value === values[0])) return values;
  const pass = (from: Float32Array, step: number) =>
    from.map((value, at) => {
      const index = Math.floor(at / step) % POSTS;
      if (index === 0 || index === POSTS - 1) return value;
      return value / 2 + ((from[at - step] ?? 0) + (from[at + step] ?? 0)) / 4;
    });
  return pass(pass(values, 1), POSTS);
}

/** `other` may cross the date line. */
export function overlaps(tile: Bounds, other: Bounds): boolean {
  if (tile.south > other.north || tile.north < other.south) return false;
  if (other.west > other.east) return tile.east >= other.west || tile.west <= other.east;
  return tile.east >= other.west && tile.west <= other.east;
}
