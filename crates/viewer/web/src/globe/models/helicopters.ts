import { blades, wheel } from "./air";
import {
  BLACK,
  GLASS,
  LIVERY,
  LIVERY_DARK,
  MARKING,
  type Model,
  model,
  part,
  Shape,
  STEEL,
} from "./shape";

export function helicopter(): Model {
  const body = new Shape()
    .fuselage(LIVERY, [
      [-9, 0.18, 1.5, 2],
      [-3.8, 0.55, 1.1, 2.4],
      [-2, 1.3, 0.45, 2.7],
      [2.4, 1.3, 0.45, 2.7],
      [3.9, 1, 0.5, 1.8],
      [4.9, 0.35, 0.85, 1.35],
    ])
    .fuselage(GLASS, [
      [2.2, 1.27, 1.1, 2.72],
      [3.3, 1.1, 1.1, 2.5],
      [4.2, 0.7, 1.1, 1.7],
    ])
    .hull(LIVERY_DARK, [
      [-2.8, 0.4, 2.3, 2.6],
      [-1.5, 0.9, 2.4, 3.15, 0.7],
      [1, 0.9, 2.4, 3.15, 0.7],
      [2, 0.4, 2.5, 2.7],
    ])
    .tube(STEEL, [0, 0, 3], [0, 0, 3.7], 0.15)
    .wing(LIVERY, [-8, 0, 1.8], 1.3, [-9.3, 0, 3.8], 0.8)
    .fuselage(MARKING, [
      [-5.8, 0.44, 1.22, 2.29],
      [-5, 0.5, 1.16, 2.35],
    ])
    .bothSides((shape, side) => {
      shape.wing(LIVERY, [-8.2, 0, 1.8], 1, [-8.4, side * 2, 1.8], 0.7);
      shape.box(GLASS, [-0.9, 1.1], [side * 1.15, side * 1.22], [1.45, 2]);
      wheel(shape, [1.8, side * 1.4, 0.9], 0.33);
    });
  wheel(body, [-5.5, 0, 1.3], 0.22);
  return model(
    body,
    [4.4, 0, 2.2],
    blades("rotor", [0, 0, 3.7], 7.8, 4),
    blades("tail-rotor", [-9.5, -0.3, 3.4], 1.5, 4),
  );
}

export function attackHelicopter(): Model {
  const body = new Shape()
    .fuselage(LIVERY, [
      [-8.8, 0.16, 1.4, 1.85],
      [-3, 0.5, 1.1, 2.2],
      [-1, 0.8, 0.65, 2.8],
      [1.2, 0.8, 0.65, 2.7],
      [4.4, 0.62, 0.75, 1.75],
      [5.4, 0.3, 1, 1.5],
    ])
    .hull(GLASS, [
      [1, 0.55, 2, 2.85, 0.4],
      [2.4, 0.55, 1.8, 2.8, 0.38],
      [3.6, 0.52, 1.6, 2.35, 0.36],
      [4.3, 0.42, 1.6, 1.7],
    ])
    .ball(STEEL, [5.4, 0, 1.2], 0.38)
    .tube(STEEL, [0, 0, 2.6], [0, 0, 3.9], 0.16)
    .fuselage(LIVERY_DARK, [
      [-0.6, 0.2, 3.95, 4.15],
      [-0.3, 0.6, 3.82, 4.3],
      [0.3, 0.6, 3.82, 4.3],
      [0.6, 0.2, 3.95, 4.15],
    ])
    .wing(LIVERY, [-7.8, 0, 1.6], 1.3, [-8.9, 0, 3.7], 0.8)
    .fuselage(MARKING, [
      [-5.6, 0.38, 1.2, 2.08],
      [-4.8, 0.43, 1.16, 2.13],
    ])
    .bothSides((shape, side) => {
      shape.tube(LIVERY_DARK, [0.5, side, 2.35], [-2.2, side, 2.35], 0.44, 0.36);
      shape.tube(BLACK, [0.53, side, 2.35], [-2.4, side, 2.35], 0.26);
      shape.wing(LIVERY, [0.7, 0, 1.65], 1.4, [0.5, side * 2.6, 1.5], 1);
      shape.tube(STEEL, [1, side * 2.3, 1.15], [-0.7, side * 2.3, 1.15], 0.26);
      shape.box(BLACK, [-0.6, 1], [side * 1.25, side * 1.7], [0.95, 1.4]);
      shape.wing(LIVERY, [-8.2, 0, 1.6], 0.9, [-8.4, side * 1.7, 1.6], 0.6);
      wheel(shape, [1.7, side * 1.05, 1.1], 0.32);
    });
  wheel(body, [-8.3, 0, 1.5], 0.18);
  const gun = new Shape()
    .ball(STEEL, [3.2, 0, 0.6], 0.25, 6)
    .tube(BLACK, [3.2, 0, 0.5], [4.8, 0, 0.5], 0.05);
  return model(
    body,
    [4.4, 0, 2.4],
    blades("rotor", [0, 0, 3.55], 7.3, 4),
    blades("tail-rotor", [-9.1, 0.3, 3.2], 1.4, 4),
    part("turret", [3.2, 0, 0.6], gun),
  );
}
