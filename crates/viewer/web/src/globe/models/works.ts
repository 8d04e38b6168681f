// Structures that are not lived in, each made to its size.

import { clamp, type Vec } from "../space";
import { BLACK, LAMP, type Model, model, Shape, STEEL, WHITE, WINDOW } from "./shape";
import { CONCRETE, FOOTING, METAL, RED, type Size, SLATE, walls } from "./walls";

export function storageTank({ length, width, height }: Size): Model {
  const radius = Math.min(length, width) / 2;
  const shape = new Shape()
    .tube(WHITE, [0, 0, FOOTING], [0, 0, height * 0.88], radius, radius, 20)
    .tube(METAL, [0, 0, height * 0.88], [0, 0, height], radius, 0.4, 20)
    .tube(RED, [0, 0, height * 0.68], [0, 0, height * 0.76], radius + 0.08, radius + 0.08, 20)
    .box(STEEL, [radius - 0.2, radius + 0.4], [-0.4, 0.4], [0, height * 0.95]);
  return model(shape);
}

export function tower({ length, width, height }: Size): Model {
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

export function lighthouse({ length, width, height }: Size): Model {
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

export function crane({ length, width, height }: Size): Model {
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

export function pier({ length, width, height }: Size): Model {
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
