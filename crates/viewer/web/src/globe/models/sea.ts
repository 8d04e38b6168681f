import type { Vec } from "../space";
import {
  BLACK,
  LIVERY_DARK,
  MARKING,
  type Model,
  type ModelPart,
  model,
  part,
  Shape,
  STEEL,
  type Station,
  WHITE,
  WINDOW,
} from "./shape";

const [GREY, PALE, DECK] = [0x8d98a1, 0xa9b2b9, 0x596168];

/** A flared hull whose sheer rises to the bow. The waterline is at 0. */
function hull(paint: number, half: number, beam: number, freeboard: number): Shape {
  const cuts = [
    [-1, 0.85, 1],
    [-0.4, 1, 1],
    [0.3, 1, 1.05],
    [0.72, 0.62, 1.25],
    [1, 0.02, 1.5],
  ] as const;
  const stations = (
    make: (width: number, deck: number, rake: number) => [number, number, number, number],
  ) =>
    cuts.map(
      ([x, width, sheer]): Station => [
        x * half,
        ...make(width * beam, sheer * freeboard, Math.max(x - 0.72, 0) / 0.28),
      ],
    );
  return new Shape()
    .hull(
      paint,
      stations((width, deck, rake) => [width * 0.7, -1.5 + rake * (deck + 1), deck, width]),
    )
    .hull(
      DECK,
      stations((width, deck) => [width * 0.93, deck, deck + 0.06, width * 0.93]),
    );
}

/** A deckhouse with a band of windows under its roof. */
function bridge(
  shape: Shape,
  paint: number,
  [aft, fore]: [number, number],
  half: number,
  [floor, roof]: [number, number],
): Shape {
  return shape
    .box(paint, [aft, fore], [-half, half], [floor, roof - 1.1], 0.15)
    .box(WINDOW, [aft + 0.2, fore - 0.2], [-half + 0.2, half - 0.2], [roof - 1.1, roof - 0.35])
    .box(paint, [aft, fore], [-half, half], [roof - 0.35, roof], 0.1);
}

function mounts([x, , z]: Vec, size: number, mast: Vec): ModelPart[] {
  const turret = new Shape().box(
    PALE,
    [x - size, x + size],
    [-size * 0.8, size * 0.8],
    [z, z + size * 1.3],
    size * 0.3,
  );
  const trunnion: Vec = [x + size * 0.5, 0, z + size * 0.75];
  const gun = new Shape().tube(STEEL, trunnion, [x + size * 3.4, 0, trunnion[2]], size * 0.09);
  const radar = new Shape().box(
    WHITE,
    [mast[0] - 0.15, mast[0] + 0.15],
    [-size * 1.3, size * 1.3],
    [mast[2], mast[2] + size * 0.5],
  );
  return [
    part("turret", [x, 0, z], turret),
    part("gun", trunnion, gun, 1),
    part("radar", mast, radar),
  ];
}

export function patrolBoat(): Model {
  const body = bridge(hull(GREY, 15, 3.2, 1.9), PALE, [-1, 4.5], 2, [3.8, 6])
    .box(PALE, [-6.5, 5.5], [-2.4, 2.4], [1.9, 3.9], 0.25)
    .tube(GREY, [-1.5, 0, 4], [-2, 0, 9.5], 0.45, 0.15, 4)
    .box(STEEL, [-2, -1.8], [-1.5, 1.5], [8, 8.15])
    .box(MARKING, [-5.6, -3.6], [-0.9, 0.9], [3.9, 5.1], 0.2)
    .fuselage(BLACK, [
      [-13, 0.8, 2, 2.8],
      [-10, 0.9, 2, 2.8],
      [-8.6, 0.2, 2.4, 2.9],
    ]);
  return model(body, [4.8, 0, 6.4], ...mounts([9, 0, 2.25], 0.9, [-2, 0, 9.5]));
}

export function corvette(): Model {
  const body = bridge(hull(GREY, 36, 5.6, 3.8), PALE, [5, 14], 4, [7.5, 10.6])
    .box(PALE, [-19, 16], [-5.1, 5.1], [3.8, 7.6], 0.7)
    .box(PALE, [0.5, 6.5], [-2.3, 2.3], [7.6, 17], 1.4)
    .tube(STEEL, [3.5, 0, 17], [3.5, 0, 21], 0.25, 0.15)
    .box(STEEL, [3.3, 3.7], [-3.4, 3.4], [15.5, 15.8])
    .ball(WHITE, [10, 0, 11.6], 1.2)
    .ball(WHITE, [-16, 0, 8.6], 1.1)
    .box(GREY, [-13, -6.5], [-2.3, 2.3], [7.6, 10.8], 0.5)
    .box(MARKING, [-12.5, -7], [-1.8, 1.8], [10.8, 11.7], 0.15)
    .box(BLACK, [-12, -7.5], [-1.3, 1.3], [11.7, 12.2])
    .tube(WHITE, [-27.5, 0, 3.8], [-27.5, 0, 3.9], 3.7, 3.7, 16)
    .tube(DECK, [-27.5, 0, 3.8], [-27.5, 0, 3.94], 3.3, 3.3, 16)
    .bothSides((shape, side) => {
      for (const x of [0, 1])
        shape.tube(
          STEEL,
          [-3 + side * 1.3 + x, -side * 1.5, 7.9],
          [-3 + side * 1.3 + x, side * 3.4, 9.5],
          0.42,
        );
    });
  return model(body, [14.5, 0, 11], ...mounts([23, 0, 4.6], 1.9, [3.5, 0, 21]));
}

export function ferry(): Model {
  const body = hull(0x24456e, 26, 6.2, 3);
  bridge(body, WHITE, [-12, 14], 5.3, [3, 6.2]);
  bridge(body, WHITE, [-8, 11], 4.7, [6.2, 8.8]);
  bridge(body, WHITE, [5, 10], 5.4, [8.8, 11.2])
    .box(MARKING, [-6, -2], [-1.4, 1.4], [8.8, 12.4], 0.4)
    .box(BLACK, [-5.5, -2.5], [-0.9, 0.9], [12.4, 12.9])
    .tube(WHITE, [7, 0, 11], [6.6, 0, 15.5], 0.2, 0.08)
    .box(STEEL, [-26.3, -25.9], [-3.5, 3.5], [2.5, 6])
    .bothSides((shape, side) => {
      for (const x of [-6, 0])
        shape.fuselage(
          0xe8742a,
          [
            [x - 2, 0.2, 6.7, 7.2],
            [x - 1, 0.65, 6.2, 7.4],
            [x + 1, 0.65, 6.2, 7.4],
            [x + 2, 0.2, 6.7, 7.2],
          ],
          side * 5.3,
        );
    });
  return model(body, [10.5, 0, 11.5]);
}

export function submarine(): Model {
  const body = new Shape()
    .fuselage(BLACK, [
      [-33, 0.3, -1.8, -1.2],
      [-20, 3.4, -5, 1.8],
      [25, 3.4, -5, 1.8],
      [31, 2.2, -3.8, 0.6],
      [33, 0.5, -2, -1],
    ])
    .hull(BLACK, [
      [4, 0.2, 1.5, 6],
      [7, 1, 1.5, 6.4],
      [12, 1, 1.5, 6.4],
      [13, 0.4, 1.5, 6],
    ])
    .box(MARKING, [8, 11], [-0.6, 0.6], [6.4, 6.5])
    .tube(LIVERY_DARK, [9, 0, 6], [9, 0, 9], 0.12)
    .wing(BLACK, [-26, 0, -1], 4, [-28, 0, 3.5], 2);
  return model(body);
}
