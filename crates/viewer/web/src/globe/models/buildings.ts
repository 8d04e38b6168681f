// Each building is made to its structure's size, so that windows and doors keep theirs.

import { clamp, type Vec } from "../space";
import { BLACK, LAMP, LIVERY, type Model, model, STEEL, WHITE, WINDOW } from "./shape";
import {
  CONCRETE,
  DOOR,
  FOOTING,
  gabled,
  METAL,
  type Size,
  SLATE,
  TILES,
  walls,
  windows,
} from "./walls";
import { crane, lighthouse, pier, storageTank, tower } from "./works";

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
