import { clamp, type Vec } from "../space";
import { GLASS, Shape, WINDOW } from "./shape";

export interface Size {
  length: number;
  width: number;
  height: number;
}

/** Walls go this far under the floor, so that none hangs in the air on a slope. */
export const FOOTING = -4;
export const [TILES, SLATE, CONCRETE, METAL, DOOR, RED] = [
  0xb05a3c, 0x5d6770, 0xb4b0a6, 0x9aa5aa, 0x54402f, 0xc23b2e,
];

export function walls(paint: number, { length, width }: Size, top: number): Shape {
  const [x, y] = [length / 2, width / 2];
  return new Shape()
    .box(0x8b867c, [-x - 0.08, x + 0.08], [-y - 0.08, y + 0.08], [FOOTING, Math.min(0.4, top / 4)])
    .box(paint, [-x, x], [-y, y], [0, top]);
}

export function windows(shape: Shape, { length, width }: Size, top: number, storey = 3): Shape {
  const floors = clamp(Math.floor(top / storey + 0.3), 1, 30);
  const wall = (span: number, at: (along: number, z: number) => Vec) => {
    const count = clamp(Math.floor(span / 3.2), 1, 30);
    for (let index = 0; index < count * floors; index++) {
      const u = (((index % count) + 0.5) / count - 0.5) * span;
      const [z, rise] = [
        ((Math.floor(index / count) + 0.36) * top) / floors,
        (0.44 * top) / floors,
      ];
      const half = (0.2 * span) / count;
      const isLit = (index * 7 + Math.floor(index / count) * 3 + count) % 5 < 3;
      shape.face(isLit ? WINDOW : GLASS, [
        at(u - half, z),
        at(u + half, z),
        at(u + half, z + rise),
        at(u - half, z + rise),
      ]);
    }
  };
  return shape.bothSides((_, side) => {
    wall(length, (u, z) => [u, side * (width / 2 + 0.06), z]);
    wall(width, (u, z) => [side * (length / 2 + 0.06), u, z]);
  });
}

/** The ridge runs along the length. */
export function gabled(
  shape: Shape,
  wall: number,
  roof: number,
  size: Size,
  eaves: number,
  ridge: number,
): Shape {
  const [x, y] = [size.length / 2, size.width / 2];
  const low = eaves - (0.4 * (ridge - eaves)) / Math.max(y, 0.4) + 0.08;
  return shape
    .hull(wall, [
      [-x, y, eaves, ridge, 0],
      [x, y, eaves, ridge, 0],
    ])
    .bothSides((_, side) => {
      const edge = side * (y + 0.4);
      shape.face(roof, [
        [-x - 0.4, edge, low],
        [x + 0.4, edge, low],
        [x + 0.4, 0, ridge + 0.08],
        [-x - 0.4, 0, ridge + 0.08],
      ]);
    });
}
