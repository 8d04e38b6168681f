// A small kit for building flat-shaded models. Metres; x is forward, y left and z up.

import { add, cross, dot, length, subtract, unit, type Vec } from "../space";

/** In place of a colour: the force's camouflage, a darker shade of it, and the force's own hue. */
export const LIVERY = -1;
export const LIVERY_DARK = -2;
export const MARKING = -3;
/** Glass that is lit from inside after dark. */
export const WINDOW = -4;
export const LAMP = -5;

/** How the shader treats a vertex's colour. */
export const FINISH = { curved: -1, plain: 0, livery: 1, marking: 2, window: 3, lamp: 4 } as const;

const SPECIAL_PAINTS = new Map<number, readonly [colour: number, finish: number]>([
  [LIVERY, [0xffffff, FINISH.livery]],
  [LIVERY_DARK, [0xbcbcbc, FINISH.livery]],
  [MARKING, [0xffffff, FINISH.marking]],
  [WINDOW, [0x35485a, FINISH.window]],
  [LAMP, [0xffe2a0, FINISH.lamp]],
]);

export const [BLACK, STEEL, GLASS, WHITE] = [0x232426, 0x4a4e52, 0x2b465c, 0xe9e9e4];

/** Separate triangles. `paints` holds red, green, blue and the finish. */
export interface Mesh {
  positions: Float32Array;
  normals: Float32Array;
  paints: Float32Array;
  uvs: Float32Array;
  picture?: ImageBitmap;
}

export interface ModelPart {
  /** `turret`, `gun`, `rotor`, `tail-rotor`, `propeller`, `radar`, `gear`, a limb, or `body`. */
  name: string;
  /** The index of an earlier part that carries it. */
  parent?: number;
  /** What it turns about. Its mesh, like its pivot, is in the model's frame. */
  pivot: Vec;
  mesh: Mesh;
}

export interface Model {
  parts: ModelPart[];
  /** Of a ball about the origin that holds it. */
  radius: number;
  top: number;
  /** Where its crew look from. */
  eye: Vec;
}

type Span = readonly [from: number, to: number];
/** A cut across x: half its width at the bottom, its bottom, its top, and half its width there. */
export type Station = readonly [
  x: number,
  half: number,
  bottom: number,
  top: number,
  topHalf?: number,
];

export class Shape {
  private readonly corners: Vec[] = [];
  private readonly normals: number[] = [];
  private readonly paints: number[] = [];

  /** Moves all that it has so far. */
  shifted(by: Vec): this {
    for (const [index, corner] of this.corners.entries()) this.corners[index] = add(corner, by);
    return this;
  }

  /** A flat, convex polygon. It is lit on whichever side is seen. */
  face(paint: number, corners: readonly Vec[]): this {
    const [colour, finish] = SPECIAL_PAINTS.get(paint) ?? [paint, FINISH.plain];
    const channels = [colour >> 16, (colour >> 8) & 255, colour & 255].map((byte) => byte / 255);
    for (let index = 2; index < corners.length; index++) {
      const [a, b, c] = [corners[0], corners[index - 1], corners[index]] as [Vec, Vec, Vec];
      const normal = cross(subtract(b, a), subtract(c, a));
      if (dot(normal, normal) < 1e-14) continue;
      for (const corner of [a, b, c]) {
        this.corners.push(corner);
        this.normals.push(...unit(normal));
        this.paints.push(...channels, finish);
      }
    }
    return this;
  }

  /** Joins rings that have the same number of corners, and closes both ends. */
  skin(paint: number, rings: readonly (readonly Vec[])[], isClosed = true): this {
    rings.slice(1).forEach((ring, index) => {
      const before = rings[index] ?? ring;
      for (const corner of ring.keys()) {
        const next = (corner + 1) % ring.length;
        this.face(paint, [before[corner], before[next], ring[next], ring[corner]] as Vec[]);
      }
    });
    if (isClosed) this.face(paint, [...(rings[0] ?? [])].reverse()).face(paint, rings.at(-1) ?? []);
    return this;
  }

  /** `taper` draws the top in on every side. */
  box(paint: number, [x0, x1]: Span, [y0, y1]: Span, [z0, z1]: Span, taper = 0): this {
    const ring = (z: number, inset: number): Vec[] => [
      [x0 + inset, Math.min(y0, y1) + inset, z],
      [x1 - inset, Math.min(y0, y1) + inset, z],
      [x1 - inset, Math.max(y0, y1) - inset, z],
      [x0 + inset, Math.max(y0, y1) - inset, z],
    ];
    return this.skin(paint, [ring(z0, 0), ring(z1, taper)]);
  }

  /** A slab-sided body through its stations, centred on `y`. */
  hull(paint: number, stations: readonly Station[], y = 0): this {
    const ring = ([x, half, bottom, top, topHalf = half]: Station): Vec[] => [
      [x, y - half, bottom],
      [x, y + half, bottom],
      [x, y + topHalf, top],
      [x, y - topHalf, top],
    ];
    return this.skin(paint, stations.map(ring));
  }

  /** A rounded body through its stations. */
  fuselage(paint: number, stations: readonly Station[], y = 0): this {
    const ring = ([x, half, bottom, top]: Station) =>
      circle(8).map(([c, s]): Vec => [x, y + c * half, (bottom + top + s * (top - bottom)) / 2]);
    return this.skin(paint, stations.map(ring));
  }

  /** A cylinder, or with two radii a cone. */
  tube(paint: number, from: Vec, to: Vec, radius: number, endRadius = radius, sides = 8): this {
    const axis = unit(subtract(to, from));
    const u = unit(cross(axis, Math.abs(axis[2]) > 0.9 ? [1, 0, 0] : [0, 0, 1]));
    const v = cross(axis, u);
    const ring = ([x, y, z]: Vec, r: number) =>
      circle(sides).map(
        ([c, s]): Vec => [
          x + r * (c * u[0] + s * v[0]),
          y + r * (c * u[1] + s * v[1]),
          z + r * (c * u[2] + s * v[2]),
        ],
      );
    return this.skin(paint, [ring(from, radius), ring(to, endRadius)]);
  }

  ball(paint: number, [x, y, z]: Vec, radius: number, sides = 8): this {
    const rings = Array.from({ length: sides / 2 + 1 }, (_, index) => {
      const angle = (2 * Math.PI * index) / sides;
      const [r, height] = [radius * Math.sin(angle), z - radius * Math.cos(angle)];
      return circle(sides).map(([c, s]): Vec => [x + r * c, y + r * s, height]);
    });
    return this.skin(paint, rings, false);
  }

  /** A wing or a fin, from its root's leading edge to its tip's, with the chord at each. */
  wing(paint: number, root: Vec, rootChord: number, tip: Vec, tipChord: number): this {
    const isFin = Math.abs(tip[2] - root[2]) > Math.abs(tip[1] - root[1]);
    const section = ([x, y, z]: Vec, chord: number): Vec[] => {
      const [dy, dz] = isFin ? [chord * 0.035, 0] : [0, chord * 0.035];
      const thickest = x - chord * 0.35;
      return [
        [x, y, z],
        [thickest, y + dy, z + dz],
        [x - chord, y, z],
        [thickest, y - dy, z - dz],
      ];
    };
    return this.skin(paint, [section(root, rootChord), section(tip, tipChord)]);
  }

  /** Builds once with 1 for the left, and once with -1 for the right. */
  bothSides(build: (shape: this, side: number) => void): this {
    build(this, 1);
    build(this, -1);
    return this;
  }

  /** A texture is laid on each face from the side that it most nearly faces. */
  mesh(): Mesh {
    const extent = (axis: 0 | 1 | 2) => {
      const values = this.corners.map((corner) => corner[axis]);
      const least = values.reduce((a, b) => Math.min(a, b), Infinity);
      const size = values.reduce((a, b) => Math.max(a, b), least) - least || 1;
      return (corner: Vec) => (corner[axis] - least) / size;
    };
    const [x, y, z] = [extent(0), extent(1), extent(2)];
    const uvs = this.corners.flatMap((corner, index) => {
      const [nx = 0, ny = 0, nz = 0] = this.normals.slice(3 * index, 3 * index + 3).map(Math.abs);
      if (nz >= nx && nz >= ny) return [1 - y(corner), 1 - x(corner)];
      return [nx > ny ? y(corner) : x(corner), 1 - z(corner)];
    });
    return {
      positions: Float32Array.from(this.corners.flat()),
      normals: Float32Array.from(this.normals),
      paints: Float32Array.from(this.paints),
      uvs: Float32Array.from(uvs),
    };
  }
}

export function circle(sides: number): [cosine: number, sine: number][] {
  return Array.from({ length: sides }, (_, index) => {
    const angle = (2 * Math.PI * (index + 0.5)) / sides;
    return [Math.cos(angle), Math.sin(angle)];
  });
}

export function part(name: string, pivot: Vec, shape: Shape, parent?: number): ModelPart {
  return { name, pivot, parent, mesh: shape.mesh() };
}

/** The body is part 0, and the moving parts follow it. */
export function model(body: Shape, eye?: Vec, ...moving: ModelPart[]): Model {
  return measured([part("body", [0, 0, 0], body), ...moving], eye);
}

export function measured(parts: ModelPart[], eye?: Vec): Model {
  let [radius, top] = [0, 0];
  for (const { positions } of parts.map(({ mesh }) => mesh)) {
    for (let at = 0; at < positions.length; at += 3) {
      const corner: Vec = [positions[at] ?? 0, positions[at + 1] ?? 0, positions[at + 2] ?? 0];
      radius = Math.max(radius, length(corner));
      top = Math.max(top, corner[2]);
    }
  }
  return { parts, radius, top, eye: eye ?? [0, 0, top + 0.3] };
}
