import { cross, geocentric, levelPose, subtract, unit, type Vec } from "../space";
import { blurred, CELLS, POSTS, type Tile } from "./tile";

/** The outer ring of vertices is a skirt, which hangs from the edge and hides cracks. */
export interface TileMesh {
  /** From the tile's centre. */
  positions: Float32Array;
  normals: Float32Array;
  /** Height, water, shallows and outside. */
  ground: Float32Array;
}

const onEdge = (index: number) => Math.min(Math.max(index, 1), POSTS - 2);

export function meshOf(tile: Tile): TileMesh {
  const { heights, outside } = tile.posts;
  const water = blurred(tile.posts.water);
  const cell = tile.span / CELLS;
  const points: Vec[] = [];
  for (let at = 0; at < POSTS * POSTS; at++) {
    const latitude = tile.bounds.north - (Math.floor(at / POSTS) - 1) * cell;
    const longitude = tile.bounds.west + ((at % POSTS) - 1) * cell;
    points.push(subtract(geocentric([latitude, longitude, heights[at] ?? 0]), tile.centre));
  }
  const point = (at: number) => points[at] as Vec;
  const mesh = {
    positions: new Float32Array(3 * points.length),
    normals: new Float32Array(3 * points.length),
    ground: new Float32Array(4 * points.length),
  };
  const drop = tile.metres / 40 + (tile.highest - tile.lowest) / 4;
  for (let vertex = 0; vertex < points.length; vertex++) {
    const [row, column] = [onEdge(Math.floor(vertex / POSTS)), onEdge(vertex % POSTS)];
    const at = row * POSTS + column;
    const height = heights[at] ?? 0;
    const [latitude, longitude] = [
      tile.bounds.north - (row - 1) * cell,
      tile.bounds.west + (column - 1) * cell,
    ];
    const position =
      at === vertex
        ? point(at)
        : subtract(geocentric([latitude, longitude, height - drop]), tile.centre);
    const eastward = subtract(point(at + 1), point(at - 1));
    const northward = subtract(point(at - POSTS), point(at + POSTS));
    const normal =
      Math.abs(latitude) === 90 ? levelPose([latitude, 0, 0]).z : unit(cross(eastward, northward));
    // Mostly the post's own value, so that a narrow channel stays wet.
    const wet = ((water[at] ?? 0) * 3 + (tile.posts.water[at] ?? 0)) / 4;
    mesh.positions.set(position, 3 * vertex);
    mesh.normals.set(normal, 3 * vertex);
    mesh.ground.set([height, wet, tile.shallows[at] ?? 0, outside[at] ?? 0], 4 * vertex);
  }
  return mesh;
}

/** Each vertex's place across the tile, from its north-west corner. */
export function tileCoordinates(): Float32Array {
  return Float32Array.from({ length: 2 * POSTS * POSTS }, (_, index) => {
    const vertex = index >> 1;
    return (onEdge(index % 2 ? Math.floor(vertex / POSTS) : vertex % POSTS) - 1) / CELLS;
  });
}

/** Triangles over every `stride`th post, and the skirt. */
export function tileIndices(stride: number): Uint16Array {
  const inner = Array.from({ length: CELLS / stride + 1 }, (_, index) => 1 + index * stride);
  const lines = [0, ...inner, POSTS - 1];
  const spans = lines.slice(1).map((to, index) => [lines[index] ?? 0, to] as const);
  return Uint16Array.from(
    spans.flatMap(([north, south]) =>
      spans.flatMap(([west, east]) => {
        const [first, last] = [north * POSTS + west, south * POSTS + east];
        return [first, south * POSTS + west, last, first, last, north * POSTS + east];
      }),
    ),
  );
}
