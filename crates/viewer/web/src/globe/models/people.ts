import type { Vec } from "../space";
import { BLACK, LIVERY, LIVERY_DARK, MARKING, type Model, model, part, Shape } from "./shape";

const SKIN = 0xc79a78;

/** Where the joints are, for the left and the right leg. */
interface Stance {
  hip: Vec;
  neck: Vec;
  knees: readonly [Vec, Vec];
  feet: readonly [Vec, Vec];
}

export const POSTURES: Record<string, Stance> = {
  standing: {
    hip: [0, 0, 0.92],
    neck: [0.03, 0, 1.5],
    knees: [
      [0.04, 0.11, 0.5],
      [0.04, -0.11, 0.5],
    ],
    feet: [
      [0, 0.12, 0.08],
      [0, -0.12, 0.08],
    ],
  },
  kneeling: {
    hip: [-0.15, 0, 0.48],
    neck: [0, 0, 1.03],
    knees: [
      [0.3, 0.14, 0.52],
      [0.05, -0.14, 0.09],
    ],
    feet: [
      [0.3, 0.14, 0.08],
      [-0.42, -0.14, 0.1],
    ],
  },
  prone: {
    hip: [-0.15, 0, 0.16],
    neck: [0.45, 0, 0.28],
    knees: [
      [-0.58, 0.2, 0.1],
      [-0.58, -0.16, 0.1],
    ],
    feet: [
      [-1, 0.28, 0.08],
      [-1, -0.2, 0.08],
    ],
  },
};

export function person(posture: string, isArmed: boolean): Model {
  const stance = POSTURES[posture] ?? (POSTURES.standing as Stance);
  const { hip, neck } = stance;
  const [x, , z] = neck;
  const isUpright = stance === POSTURES.standing;
  const body = new Shape()
    .tube(isArmed ? LIVERY : MARKING, hip, neck, 0.18, 0.21, 6)
    .ball(SKIN, [x + 0.04, 0, z + 0.13], 0.115)
    .ball(isArmed ? LIVERY_DARK : 0x3b2c20, [x + 0.01, 0, z + 0.18], isArmed ? 0.135 : 0.11)
    .bothSides((shape, side) => {
      const drop = Math.min(0.32, z - 0.08);
      const elbow: Vec = [x + (isArmed ? 0.12 : 0), side * 0.27, z - drop];
      const hand: Vec = isArmed
        ? [x + 0.4 + side * 0.12, -0.06, z - drop * 0.5]
        : [x + 0.1, side * 0.26, Math.max(z - 0.62, 0.06)];
      shape.tube(
        MARKING,
        [x, side * 0.22, z - 0.04],
        [(x + elbow[0]) / 2, side * 0.25, z - drop / 2],
        0.075,
        0.07,
        5,
      );
      shape.tube(LIVERY, [x, side * 0.22, z - 0.05], elbow, 0.06, 0.055, 5);
      shape.tube(LIVERY, elbow, hand, 0.055, 0.045, 5).ball(SKIN, hand, 0.05, 4);
    });
  if (isArmed) {
    const rifle = z - Math.min(0.12, z / 4);
    body.box(BLACK, [x + 0.05, x + 0.6], [-0.1, -0.05], [rifle - 0.05, rifle + 0.04]);
    body.tube(BLACK, [x + 0.6, -0.075, rifle], [x + 0.95, -0.075, rifle], 0.016, 0.016, 4);
    if (z > 0.5)
      body.box(LIVERY_DARK, [x - 0.38, x - 0.14], [-0.16, 0.16], [z - 0.45, z - 0.03], 0.02);
  }
  const legs = ([0, 1] as const).map((index) => {
    const [knee, foot] = [stance.knees[index], stance.feet[index]];
    const leg = new Shape()
      .tube(LIVERY, [hip[0], index ? -0.09 : 0.09, hip[2]], knee, 0.1, 0.08, 5)
      .tube(LIVERY, knee, foot, 0.08, 0.06, 5)
      .box(
        BLACK,
        [foot[0] - 0.08, foot[0] + 0.18],
        [foot[1] - 0.06, foot[1] + 0.06],
        [0, 0.12],
        0.015,
      );
    return part(isUpright ? (index ? "right-leg" : "left-leg") : "body", hip, leg);
  });
  return model(body, [x + 0.17, 0, z + 0.17], ...legs);
}
