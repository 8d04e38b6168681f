import type { Vec } from "../space";
import {
  BLACK,
  circle,
  GLASS,
  LAMP,
  MARKING,
  type Model,
  type ModelPart,
  model,
  part,
  Shape,
  STEEL,
  WHITE,
} from "./shape";

const [GREY, DARK_GREY] = [0x99a2ab, 0x727b85];

/** Blades about a hub. A `rotor` lies flat, a `tail-rotor` faces left and a `propeller` forward. */
export function blades(name: string, hub: Vec, radius: number, count: number): ModelPart {
  const shape = new Shape().ball(STEEL, hub, 0.12 + radius * 0.035, 6);
  const at = (u: number, v: number): Vec => {
    const [x, y, z] = hub;
    if (name === "rotor") return [x + u, y + v, z];
    return name === "propeller" ? [x, y + u, z + v] : [x + u, y, z + v];
  };
  const half = 0.06 + radius * 0.025;
  for (const [c, s] of circle(count)) {
    const corner = (out: number, across: number) => at(c * out - s * across, s * out + c * across);
    shape.face(BLACK, [
      corner(0, -half / 2),
      corner(radius, -half),
      corner(radius, half),
      corner(0, half / 2),
    ]);
  }
  return part(name, hub, shape);
}

export function wheel(shape: Shape, [x, y, top]: Vec, radius: number): Shape {
  return shape
    .tube(STEEL, [x, y * 0.6, top], [x, y, radius], 0.06, 0.06, 4)
    .tube(BLACK, [x, y - 0.1, radius], [x, y + 0.1, radius], radius);
}

export function fighter(): Model {
  const body = new Shape()
    .fuselage(GREY, [
      [-6.6, 0.75, 0.35, 1.45],
      [-3, 1.15, 0.1, 1.65],
      [1.5, 1, 0.1, 1.75],
      [4.6, 0.6, 0.55, 1.6],
      [6.2, 0.42, 0.65, 1.35],
    ])
    .fuselage(DARK_GREY, [
      [6.2, 0.42, 0.65, 1.35],
      [8.2, 0.02, 0.85, 0.9],
    ])
    .fuselage(GLASS, [
      [1.8, 0.15, 1.5, 1.8],
      [3.4, 0.45, 1.2, 2.25],
      [4.4, 0.42, 1.2, 2.1],
      [5.6, 0.1, 1.3, 1.45],
    ])
    .tube(STEEL, [-6.6, 0, 0.9], [-7.5, 0, 0.9], 0.6, 0.45)
    .tube(LAMP, [-7.4, 0, 0.9], [-7.55, 0, 0.9], 0.33)
    .bothSides((shape, side) => {
      shape.wing(GREY, [1.2, side * 0.8, 1], 5.4, [-2.6, side * 5.1, 0.95], 1.3);
      shape.wing(DARK_GREY, [4.6, side * 0.4, 1.05], 6, [0.3, side * 1.6, 1], 2);
      shape.wing(DARK_GREY, [-4.7, side * 0.7, 0.9], 2.4, [-6.5, side * 3, 0.8], 0.9);
      shape.wing(GREY, [-3.4, side * 0.7, 1.4], 3, [-5.4, side * 1.3, 3.5], 1.35);
      shape.wing(MARKING, [-5.4, side * 1.3, 3.5], 1.35, [-5.9, side * 1.45, 4], 0.95);
      shape.box(BLACK, [1.2, 2.4], [side * 0.7, side * 1.2], [0.25, 0.9]);
      shape.tube(WHITE, [-4, side * 5.2, 0.95], [-1.4, side * 5.2, 0.95], 0.09);
    });
  const gear = new Shape().bothSides(
    (shape, side) => void wheel(shape, [-0.3, side * 1.4, 1.7], 0.38),
  );
  wheel(gear, [4.9, 0, 1.8], 0.28);
  // Its place is on the ground between its main wheels.
  return model(body.shifted([1.4, 0, 1.1]), [5.7, 0, 3.05], part("gear", [0, 0, 0], gear));
}

export function lightAircraft(): Model {
  const body = new Shape()
    .fuselage(WHITE, [
      [-5.2, 0.1, 1.35, 1.65],
      [-1.4, 0.55, 0.75, 1.9],
      [1, 0.62, 0.6, 1.7],
      [2.3, 0.48, 0.8, 1.6],
      [2.6, 0.2, 1.05, 1.4],
    ])
    .hull(GLASS, [
      [-1.7, 0.4, 1.55, 1.7],
      [-0.7, 0.56, 1.45, 2.1, 0.48],
      [0.7, 0.56, 1.45, 2.1, 0.48],
      [1.4, 0.45, 1.5, 1.6],
    ])
    .wing(MARKING, [-3.9, 0, 1.6], 1.4, [-4.9, 0, 3], 0.7)
    .bothSides((shape, side) => {
      shape.wing(WHITE, [0.85, 0, 2.14], 1.65, [0.7, side * 4.9, 2.3], 1.25);
      shape.wing(MARKING, [0.7, side * 4.9, 2.3], 1.25, [0.6, side * 5.5, 2.32], 1);
      shape.wing(WHITE, [-4.2, 0, 1.5], 1.1, [-4.5, side * 1.75, 1.5], 0.7);
      shape.tube(GREY, [0.4, side * 0.55, 0.9], [0.3, side * 2.6, 2.2], 0.04, 0.04, 4);
      wheel(shape, [-0.2, side * 1.1, 0.8], 0.24);
    });
  wheel(body, [1.9, 0, 0.9], 0.22);
  return model(body, [1.5, 0, 2.1], blades("propeller", [2.68, 0, 1.22], 0.95, 2));
}

export function transport(): Model {
  const body = new Shape()
    .fuselage(GREY, [
      [-16, 0.4, 3.8, 4.6],
      [-6, 2.2, 0.3, 4.7],
      [10, 2.2, 0.3, 4.7],
      [12.8, 1.5, 0.7, 3.4],
      [14.3, 0.3, 1.6, 2.2],
    ])
    .fuselage(GLASS, [
      [10.6, 1.7, 2.6, 4.5],
      [12.5, 1.2, 2.4, 3.75],
    ])
    .wing(GREY, [-10, 0, 4.4], 6, [-13, 0, 10], 2.6)
    .wing(MARKING, [-13, 0, 10], 2.6, [-13.5, 0, 11], 2)
    .bothSides((shape, side) => {
      shape.wing(GREY, [3, 0, 4.6], 5.2, [1.6, side * 20, 5.1], 2.4);
      shape.wing(DARK_GREY, [-12, 0, 4.4], 3.8, [-13.8, side * 7.8, 4.4], 1.7);
      for (const y of [5, 10])
        shape.tube(DARK_GREY, [-0.5, side * y, 4.3], [5, side * y, 4.3], 0.7, 0.5);
    });
  const propellers = [-10, -5, 5, 10].map((y) => blades("propeller", [5.15, y, 4.3], 2, 4));
  return model(body, [13.2, 0, 4], ...propellers);
}

export function drone(): Model {
  const body = new Shape()
    .fuselage(GREY, [
      [-3.6, 0.2, 0.6, 1],
      [-2, 0.42, 0.4, 1.2],
      [1.4, 0.42, 0.4, 1.15],
      [2.6, 0.52, 0.4, 1.5],
      [3.5, 0.36, 0.5, 1.25],
      [3.95, 0.08, 0.72, 0.9],
    ])
    .ball(BLACK, [2.6, 0, 0.3], 0.28)
    .bothSides((shape, side) => {
      shape.wing(GREY, [0.5, 0, 0.9], 1.2, [0.2, side * 6.7, 1.05], 0.55);
      shape.wing(MARKING, [0.2, side * 6.7, 1.05], 0.55, [0.1, side * 7.4, 1.2], 0.4);
      shape.wing(DARK_GREY, [-2.4, 0, 0.9], 0.95, [-3, side * 1.9, 2.2], 0.5);
    });
  return model(body, [4, 0, 0.6], blades("propeller", [-3.72, 0, 0.8], 0.8, 3));
}

/** `length` long, about its middle. */
export function missile(length: number, hasFins = true): Model {
  const [half, radius] = [length / 2, length / (hasFins ? 28 : 10)];
  const body = new Shape()
    .tube(hasFins ? WHITE : STEEL, [-half, 0, 0], [half * 0.65, 0, 0], radius)
    .tube(DARK_GREY, [half * 0.65, 0, 0], [half, 0, 0], radius, radius / 6);
  for (const [c, s] of hasFins ? circle(4) : []) {
    const tip = (x: number, out: number): Vec => [x * half, c * radius * out, s * radius * out];
    body.face(DARK_GREY, [tip(-0.6, 1), tip(-0.88, 4), tip(-1, 4), tip(-1, 1)]);
    body.face(DARK_GREY, [tip(0.5, 1), tip(0.3, 2.8), tip(0.25, 1)]);
  }
  return model(body, [half, 0, radius]);
}

export function dropTank(): Model {
  return model(
    new Shape().fuselage(GREY, [
      [-2.2, 0.04, -0.04, 0.04],
      [-1, 0.36, -0.36, 0.36],
      [1.1, 0.36, -0.36, 0.36],
      [2.2, 0.04, -0.04, 0.04],
    ]),
  );
}

export function pod(): Model {
  return model(
    new Shape().tube(DARK_GREY, [-0.6, 0, 0], [0.4, 0, 0], 0.17).ball(GLASS, [0.45, 0, 0], 0.19),
  );
}
