import {
  BLACK,
  GLASS,
  LAMP,
  LIVERY,
  LIVERY_DARK,
  MARKING,
  type Model,
  model,
  part,
  Shape,
  STEEL,
  WHITE,
} from "./shape";

const CANVAS = 0x8a8467;
const TRACK = 0x35332f;

/** A hull on tracks, `half` long each way, with its deck at `deck`. */
function tracked(half: number, width: number, deck: number, wheels: number): Shape {
  const inner = width - 0.62;
  return new Shape()
    .hull(LIVERY, [
      [-half, inner, 0.7, deck - 0.1],
      [-half + 0.4, inner, 0.45, deck],
      [half - 1.5, inner, 0.45, deck],
      [half + 0.1, inner, 0.85, 1.05],
    ])
    .box(STEEL, [-half + 0.4, -half + 1.2], [-inner + 0.2, inner - 0.2], [deck, deck + 0.04])
    .bothSides((shape, side) => {
      const y = side * (width - 0.32);
      shape.hull(
        TRACK,
        [
          [-half, 0.28, 0.55, 0.9],
          [-half + 0.8, 0.28, 0, 1],
          [half - 0.9, 0.28, 0, 1],
          [half, 0.28, 0.6, 0.9],
        ],
        y,
      );
      shape.hull(
        LIVERY,
        [
          [-half, 0.34, 0.9, deck - 0.12, 0.3],
          [-half + 0.5, 0.34, 0.72, deck - 0.03, 0.3],
          [half - 1.4, 0.34, 0.72, deck - 0.03, 0.3],
          [half + 0.1, 0.34, 0.88, 1.05],
        ],
        y,
      );
      for (let wheel = 0; wheel < wheels; wheel++) {
        const x = -half + 0.95 + (wheel * (2 * half - 2)) / (wheels - 1);
        shape.tube(LIVERY_DARK, [x, y, 0.4], [x, side * (width - 0.01), 0.4], 0.33);
      }
      shape.box(LAMP, [half, half + 0.13], [y - 0.1, y + 0.1], [0.92, 1.04]);
    });
}

function barrel(from: number, to: number, z: number, radius: number): Shape {
  return new Shape()
    .box(
      LIVERY_DARK,
      [from - 0.2, from + 0.5],
      [-radius * 3, radius * 3],
      [z - radius * 2.4, z + radius * 2.4],
    )
    .tube(LIVERY, [from, 0, z], [to, 0, z], radius * 1.2, radius * 0.85)
    .tube(
      LIVERY_DARK,
      [from + (to - from) * 0.45, 0, z],
      [from + (to - from) * 0.6, 0, z],
      radius * 1.6,
    )
    .tube(BLACK, [to - 0.25, 0, z], [to + 0.02, 0, z], radius * 1.25);
}

export function tank(): Model {
  const turret = new Shape()
    .hull(LIVERY, [
      [-2.3, 1.05, 1.8, 2.3, 0.95],
      [-1.2, 1.4, 1.55, 2.38, 1.15],
      [0.8, 1.4, 1.55, 2.38, 1.1],
      [1.8, 0.55, 1.7, 2.1, 0.45],
    ])
    .box(CANVAS, [-2.75, -2.3], [-0.85, 0.85], [1.85, 2.25], 0.05)
    .tube(LIVERY_DARK, [-0.4, -0.55, 2.35], [-0.4, -0.55, 2.6], 0.4, 0.34)
    .tube(LIVERY_DARK, [-0.5, 0.55, 2.35], [-0.5, 0.55, 2.45], 0.33)
    .tube(BLACK, [-0.3, -0.55, 2.72], [0.7, -0.55, 2.76], 0.04)
    .box(GLASS, [0.4, 0.8], [0.4, 0.8], [2.35, 2.58])
    .tube(BLACK, [-1.9, 0.8, 2.3], [-2.05, 0.8, 3.7], 0.018, 0.01, 3)
    .box(MARKING, [-2.05, -1.35], [-0.6, 0.6], [2.3, 2.4]);
  return model(
    tracked(3.6, 1.8, 1.52, 7),
    [-0.4, -0.55, 3.25],
    part("turret", [0, 0, 1.5], turret),
    part("gun", [1.5, 0, 1.95], barrel(1.5, 6.3, 1.95, 0.1), 1),
  );
}

export function carrier(): Model {
  const body = tracked(3.2, 1.6, 1.5, 6)
    .hull(LIVERY, [
      [-3.15, 1.5, 1.4, 2.0, 1.25],
      [1.1, 1.5, 1.4, 2.05, 1.25],
      [2.3, 1.3, 1.3, 1.4, 1.2],
    ])
    .box(LIVERY_DARK, [-3.25, -3.1], [-0.7, 0.7], [0.7, 1.9])
    .box(MARKING, [-2.7, -1.9], [-0.6, 0.6], [2, 2.07]);
  const turret = new Shape()
    .box(LIVERY, [-0.9, 1], [-0.85, 0.85], [2, 2.65], 0.2)
    .box(LIVERY_DARK, [-0.6, 0.7], [0.8, 1.15], [2.3, 2.7])
    .box(GLASS, [0.2, 0.5], [-0.5, -0.2], [2.65, 2.82]);
  return model(
    body,
    [-0.3, 0, 3.3],
    part("turret", [0, 0, 2], turret),
    part("gun", [0.8, 0, 2.35], barrel(0.8, 3.2, 2.35, 0.055), 1),
  );
}

export function howitzer(): Model {
  const turret = new Shape()
    .hull(LIVERY, [
      [-3.5, 1.45, 1.7, 3, 1.3],
      [-0.1, 1.5, 1.5, 3.05, 1.3],
      [0.8, 1.1, 1.5, 2.6, 0.9],
    ])
    .tube(LIVERY_DARK, [-1.5, -0.6, 3], [-1.5, -0.6, 3.25], 0.4)
    .box(MARKING, [-3.2, -2.4], [-0.7, 0.7], [3, 3.08]);
  const gun = barrel(0.5, 7.4, 2.25, 0.12).box(STEEL, [7, 7.6], [-0.26, 0.26], [2.1, 2.4]);
  return model(
    tracked(3.5, 1.65, 1.5, 7),
    [-1.5, -0.6, 3.8],
    part("turret", [-1.2, 0, 1.5], turret),
    part("gun", [0.4, 0, 2.25], gun, 1),
  );
}

function wheels(shape: Shape, axles: number[], half: number, radius: number): Shape {
  return shape.bothSides((_, side) => {
    for (const x of axles) {
      shape.tube(
        BLACK,
        [x, side * (half - 0.4), radius],
        [x, side * half, radius],
        radius,
        radius,
        10,
      );
      shape.tube(
        LIVERY_DARK,
        [x, side * half, radius],
        [x, side * (half + 0.03), radius],
        radius / 2,
      );
    }
  });
}

/** A six-wheeled chassis with its cab. */
function lorry(): Shape {
  return wheels(new Shape(), [2.6, -1.2, -2.6], 1.25, 0.58)
    .box(STEEL, [-3.7, 3.9], [-0.55, 0.55], [0.6, 1.2])
    .box(BLACK, [3.75, 4], [-1.2, 1.2], [0.75, 1.05])
    .box(LIVERY, [1.7, 3.85], [-1.2, 1.2], [1.1, 2])
    .hull(GLASS, [
      [2.4, 1.17, 2, 2.65, 1.08],
      [3.55, 1.17, 2, 2.65, 1.08],
      [3.82, 1.17, 2, 2.02],
    ])
    .box(LIVERY, [1.7, 2.5], [-1.2, 1.2], [2, 2.66], 0.04)
    .box(LIVERY, [1.72, 3.62], [-1.14, 1.14], [2.65, 2.8], 0.08)
    .box(MARKING, [2.3, 3.1], [-0.55, 0.55], [2.8, 2.84])
    .box(BLACK, [3.85, 3.88], [-0.6, 0.6], [1.25, 1.8])
    .box(LIVERY_DARK, [-3.8, 1.55], [-1.25, 1.25], [1.2, 1.45])
    .bothSides((shape, side) =>
      shape.box(LAMP, [3.85, 3.9], [side * 0.8, side * 1.05], [1.3, 1.5]),
    );
}

export function truck(): Model {
  const body = lorry()
    .box(LIVERY, [-3.8, 1.55], [-1.25, 1.25], [1.45, 1.95])
    .box(CANVAS, [-3.78, 1.5], [-1.22, 1.22], [1.95, 2.85])
    .hull(CANVAS, [
      [-3.78, 1.22, 2.85, 3.2, 0.75],
      [1.5, 1.22, 2.85, 3.2, 0.75],
    ]);
  return model(body, [4, 0.5, 2.4]);
}

export function tanker(): Model {
  const body = lorry()
    .fuselage(LIVERY, [
      [-3.8, 0.8, 1.8, 2.7],
      [-3.5, 1.28, 1.38, 3.1],
      [1.1, 1.28, 1.38, 3.1],
      [1.4, 0.8, 1.8, 2.7],
    ])
    .box(STEEL, [-3, 0.6], [-0.3, 0.3], [3, 3.1]);
  for (const x of [-2.3, -0.1]) body.tube(LIVERY_DARK, [x, 0, 3], [x, 0, 3.3], 0.35);
  return model(body, [4, 0.5, 2.4]);
}

export function airDefence(): Model {
  const mount = new Shape().box(LIVERY_DARK, [-2.6, -1], [-0.7, 0.7], [1.45, 2.4], 0.15);
  const launcher = new Shape().bothSides((shape, side) => {
    for (const y of [0.28, 0.72, 1.16]) {
      shape.tube(LIVERY, [-3.5, side * y, 2.1], [-0.2, side * y, 3.5], 0.21);
      shape.tube(WHITE, [-0.2, side * y, 3.5], [0.25, side * y, 3.69], 0.16, 0.02);
    }
  });
  const radar = new Shape()
    .tube(STEEL, [1.1, 0, 1.4], [1.1, 0, 4], 0.1)
    .box(LIVERY_DARK, [1.1, 1.25], [-0.85, 0.85], [3.9, 4.6]);
  return model(
    lorry(),
    [4, 0.5, 2.4],
    part("turret", [-1.8, 0, 1.5], mount),
    part("gun", [-2.4, 0, 2.4], launcher, 1),
    part("radar", [1.1, 0, 4], radar),
  );
}

export function car(): Model {
  const body = wheels(new Shape(), [1.55, -1.5], 1.08, 0.46)
    .hull(LIVERY, [
      [-2.3, 1, 0.55, 1.25],
      [1, 1, 0.45, 1.28],
      [2.35, 0.95, 0.6, 1.1],
    ])
    .hull(GLASS, [
      [-0.9, 0.97, 1.25, 1.78, 0.87],
      [0.65, 0.97, 1.25, 1.78, 0.87],
      [0.95, 0.97, 1.25, 1.27],
    ])
    .hull(LIVERY, [
      [-2.28, 1, 1.25, 1.3],
      [-1.4, 1, 1.25, 1.8, 0.9],
      [-0.8, 1, 1.25, 1.8, 0.9],
    ])
    .box(LIVERY, [-1.4, 0.72], [-0.9, 0.9], [1.77, 1.86])
    .box(MARKING, [-0.9, -0.1], [-0.45, 0.45], [1.86, 1.9])
    .bothSides((shape, side) =>
      shape.box(LAMP, [2.3, 2.38], [side * 0.55, side * 0.8], [0.85, 1.02]),
    );
  return model(body, [1.1, 0.4, 1.7]);
}
