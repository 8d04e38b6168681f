// Each building is made to its structure's size, so that windows and doors keep theirs.

import { clamp, type Vec } from "../space";
import {
  BLACK,
  GLASS,
  LAMP,
  LIVERY,
  type Model,
  model,
  Shape,
  STEEL,
  WHITE,
  WINDOW,
} from "./shape";

export interface Size {
  length: number;
  width: number;
  height: number;
}

/** Walls go this far under the floor, so that none hangs in the air on a slope. */
const FOOTING = -4;
const [TILES, SLATE, CONCRETE, METAL, DOOR, RED] = [
  0xb05a3c, 0x5d6770, 0xb4b0a6, 0x9aa5aa, 0x54402f, 0xc23b2e,
];

function walls(paint: number, { length, width }: Size, top: number): Shape {
  const [x, y] = [length / 2, width / 2];
  return new Shape()
    .box(0x8b867c, [-x - 0.08, x + 0.08], [-y - 0.08, y + 0.08], [FOOTING, Math.min(0.4, top / 4)])
    .box(paint, [-x, x], [-y, y], [0, top]);
}

function windows(shape: Shape, { length, width }: Size, top: number, storey = 3): Shape {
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
function gabled(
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

function house(size: Size): Model {
  const { length, width, height } = size;
  const eaves = height * 0.62;
  const shape = gabled(
    windows(walls(LIVERY, size, eaves), size, eaves),
    LIVERY,
    TILES,
    size,
    eaves,
    height,
  )
    .box(
      CONCRETE,
      [length * 0.22, length * 0.22 + 0.8],
      [width * 0.1, width * 0.1 + 0.8],
      [eaves, height + 0.5],
    )
    .box(DOOR, [-0.55, 0.55], [-width / 2 - 0.1, width / 2 + 0.1], [0, Math.min(2.2, eaves)]);
  return model(shape);
}

function block(size: Size): Model {
  const [x, y, top] = [size.length / 2, size.width / 2, size.height * 0.92];
  const shape = windows(walls(LIVERY, size, top), size, top)
    .box(CONCRETE, [-x - 0.25, x + 0.25], [-y - 0.25, y + 0.25], [top, top + 0.3])
    .box(SLATE, [-x + 0.4, x - 0.4], [-y + 0.4, y - 0.4], [top, top + 0.4])
    .box(CONCRETE, [-x * 0.5, -x * 0.2], [-y * 0.3, y * 0.3], [top, size.height + 0.6])
    .box(METAL, [x * 0.3, x * 0.5], [-y * 0.2, y * 0.2], [top, size.height]);
  return model(shape);
}

function hall(size: Size): Model {
  const { length, width, height } = size;
  const [eaves, half, stone] = [height * 0.55, Math.min(length, width) * 0.11, 0xdccfb2];
  const shape = gabled(
    windows(walls(stone, size, eaves), size, eaves, 4),
    stone,
    SLATE,
    size,
    eaves,
    height * 0.78,
  )
    .box(stone, [-half, half], [-half, half], [eaves, height * 1.05])
    .box(
      0x5c9683,
      [-half * 1.15, half * 1.15],
      [-half * 1.15, half * 1.15],
      [height * 1.05, height * 1.3],
      half * 1.1,
    )
    .tube(
      LAMP,
      [0, -half - 0.1, height * 0.93],
      [0, half + 0.1, height * 0.93],
      half * 0.45,
      half * 0.45,
      12,
    );
  shape.box(
    WHITE,
    [-length * 0.2, length * 0.2],
    [-width / 2 - 2, width / 2 + 2],
    [eaves * 0.85, eaves],
  );
  shape.bothSides((_, side) => {
    for (const share of [-0.18, -0.06, 0.06, 0.18]) {
      const [x, y] = [length * share, side * (width / 2 + 1.4)];
      shape.tube(WHITE, [x, y, FOOTING], [x, y, eaves * 0.85], 0.4);
    }
  });
  return model(shape);
}

function hangar(size: Size): Model {
  const [x, y, eaves] = [size.length / 2, size.width / 2, size.height * 0.5];
  const arch = (at: number, grown: number) =>
    Array.from({ length: 11 }, (_, index): Vec => {
      const across = index / 5 - 1;
      return [
        at,
        across * (y + grown),
        eaves + (size.height - eaves) * (1 - across * across) + grown,
      ];
    });
  const shape = walls(CONCRETE, size, eaves).skin(0x7f8f86, [arch(-x, 0), arch(x, 0)]);
  for (const share of [-1, -0.5, 0, 0.5, 1])
    shape.skin(METAL, [arch(x * share - 0.4, 0.15), arch(x * share + 0.4, 0.15)], false);
  shape.box(STEEL, [-x - 0.15, x + 0.15], [-y * 0.8, y * 0.8], [0, eaves * 1.1]);
  shape.box(BLACK, [-x - 0.25, x + 0.25], [-y * 0.3, y * 0.3], [0, eaves * 1.05]);
  return model(shape.box(LAMP, [-x - 0.4, x + 0.4], [-0.8, 0.8], [eaves * 1.2, eaves * 1.2 + 0.4]));
}

function warehouse(size: Size): Model {
  const { length, width, height } = size;
  const eaves = height * 0.72;
  const shape = gabled(walls(0xb9ac94, size, eaves), 0xb9ac94, 0x6f8796, size, eaves, height);
  const doors = clamp(Math.floor(length / 14), 1, 20);
  for (let door = 0; door < doors; door++) {
    const [x, half] = [((door + 0.5) / doors - 0.5) * length, (0.18 * length) / doors];
    shape.box(
      STEEL,
      [x - half, x + half],
      [-width / 2 - 0.12, width / 2 + 0.12],
      [0, eaves * 0.62],
    );
    shape.box(
      WINDOW,
      [x - half, x + half],
      [-width / 2 - 0.1, width / 2 + 0.1],
      [eaves * 0.74, eaves * 0.86],
    );
  }
  return model(shape);
}

function storageTank({ length, width, height }: Size): Model {
  const radius = Math.min(length, width) / 2;
  const shape = new Shape()
    .tube(WHITE, [0, 0, FOOTING], [0, 0, height * 0.88], radius, radius, 20)
    .tube(METAL, [0, 0, height * 0.88], [0, 0, height], radius, 0.4, 20)
    .tube(RED, [0, 0, height * 0.68], [0, 0, height * 0.76], radius + 0.08, radius + 0.08, 20)
    .box(STEEL, [radius - 0.2, radius + 0.4], [-0.4, 0.4], [0, height * 0.95]);
  return model(shape);
}

function tower({ length, width, height }: Size): Model {
  const radius = Math.min(length, width) / 2;
  const at = (share: number): Vec => [0, 0, height * share];
  const shape = walls(CONCRETE, { length, width, height }, height * 0.14)
    .tube(WHITE, at(0), at(0.72), radius * 0.56, radius * 0.44)
    .tube(CONCRETE, at(0.7), at(0.79), radius * 0.45, radius * 0.95)
    .tube(WINDOW, at(0.79), at(0.9), radius * 0.8, radius)
    .tube(SLATE, at(0.9), at(0.94), radius * 1.08, radius * 0.6)
    .tube(RED, at(0.94), at(1.08), 0.15);
  return model(shape);
}

function lighthouse({ length, width, height }: Size): Model {
  const radius = Math.min(length, width) / 2;
  const at = (share: number): Vec => [0, 0, height * share];
  const shape = new Shape().tube(
    CONCRETE,
    [0, 0, FOOTING],
    at(0.03),
    radius * 1.1,
    radius * 1.1,
    12,
  );
  for (let band = 0; band < 5; band++) {
    shape.tube(
      band % 2 ? RED : WHITE,
      at(band * 0.16),
      at((band + 1) * 0.16),
      radius * (1 - band * 0.09),
      radius * (0.91 - band * 0.09),
      12,
    );
  }
  shape
    .tube(BLACK, at(0.8), at(0.83), radius * 0.8, radius * 0.8, 12)
    .tube(LAMP, at(0.83), at(0.92), radius * 0.42);
  return model(shape.tube(RED, at(0.92), at(1), radius * 0.58, 0.05));
}

function crane({ length, width, height }: Size): Model {
  const [x, y, deck, paint, girder] = [
    length * 0.45,
    width * 0.45,
    height * 0.5,
    0xe0a422,
    height / 70,
  ];
  const [peak, tip]: [Vec, Vec] = [
    [-x * 0.3, 0, height],
    [height * 0.85, 0, height * 0.85],
  ];
  const shape = new Shape()
    .box(paint, [-x * 0.7, x * 0.7], [-y * 0.7, y * 0.7], [deck - 1, deck])
    .box(WHITE, [-x, x * 0.4], [-y * 0.45, y * 0.45], [deck, deck + height * 0.11])
    .box(WINDOW, [x * 0.4, x * 0.8], [-y * 0.3, y * 0.3], [deck + 0.8, deck + height * 0.09])
    .tube(paint, [0, 0, deck], peak, girder, girder * 0.6, 4)
    .tube(BLACK, peak, tip, 0.1, 0.1, 3)
    .tube(BLACK, peak, [-x, 0, deck + 2], 0.1, 0.1, 3)
    .tube(BLACK, tip, [tip[0], 0, deck * 0.8], 0.1, 0.1, 3)
    .ball(RED, [tip[0], 0, deck * 0.8], 0.6, 4)
    .bothSides((frame, side) => {
      frame.tube(paint, [x * 0.3, side * y * 0.4, deck + 1], tip, girder, girder * 0.5, 4);
      for (const end of [-1, 1]) {
        frame.tube(
          paint,
          [end * x, side * y, FOOTING],
          [end * x * 0.6, side * y * 0.6, deck],
          girder * 1.2,
          girder,
          4,
        );
        frame.tube(
          paint,
          [end * x * 0.85, side * y * 0.85, deck * 0.3],
          [-end * x * 0.6, side * y * 0.6, deck - 1],
          girder / 2,
          girder / 2,
          4,
        );
      }
    });
  return model(shape);
}

function pier({ length, width, height }: Size): Model {
  const [x, y, deck] = [length / 2, width / 2, Math.max(height, 2)];
  const shape = new Shape().box(CONCRETE, [-x, x], [-y, y], [deck - 0.8, deck]);
  const piles = clamp(Math.round(length / 14), 1, 60);
  for (let pile = 0; pile <= piles; pile++) {
    const at = (pile / piles - 0.5) * (length - 2);
    shape.bothSides((_, side) =>
      shape.tube(
        STEEL,
        [at, side * (y - 0.4), FOOTING],
        [at, side * (y - 0.4), deck + 0.6],
        0.55,
        0.55,
        6,
      ),
    );
  }
  return model(shape);
}

export const BUILDINGS: Record<string, (size: Size) => Model> = {
  house,
  block,
  hall,
  hangar,
  warehouse,
  "storage-tank": storageTank,
  tower,
  lighthouse,
  crane,
  pier,
  building: (size) => (size.height > 9 ? block(size) : house(size)),
};
