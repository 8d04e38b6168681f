import { RADIANS, type Vec } from "../space";
import { circle, type Model, model, Shape } from "./shape";
import type { Size } from "./walls";

const PLAIN = 0xffffff;

function ring(outer: number, inner: number): Model {
  const at = (radius: number) => circle(48).map(([c, s]): Vec => [c * radius, s * radius, 0]);
  return model(new Shape().skin(PLAIN, [at(outer), at(Math.max(inner, 0))], false));
}

/** The stock markers, but for text, which has no body. */
export const MARKERS: Record<string, (size: Size) => Model> = {
  disc: ({ length }) => ring(length / 2, 0),
  ring: ({ length, width }) => ring(length / 2, length / 2 - width),
  line: ({ length, width }) => model(new Shape().tube(PLAIN, [0, 0, 0], [length, 0, 0], width / 2)),
  arrow({ length, width }) {
    const neck: Vec = [length - Math.min(width * 4, length / 2), 0, 0];
    const shaft = new Shape().tube(PLAIN, [0, 0, 0], neck, width / 2);
    return model(shaft.tube(PLAIN, neck, [length, 0, 0], width * 1.5, 0, 12));
  },
  box: ({ length: x, width: y, height: z }) =>
    model(new Shape().box(PLAIN, [-x / 2, x / 2], [-y / 2, y / 2], [-z / 2, z / 2])),
  sphere: ({ length }) => model(new Shape().ball(PLAIN, [0, 0, 0], length / 2, 20)),
};

/** The rim of a beam of unit range, whose middle is at this elevation: its lower and upper arcs. */
export function beamArcs(width: number, height: number, elevation: number): Vec[][] {
  const [columns, rows] = [Math.ceil(width / 7.5), Math.ceil(height / 10)];
  return Array.from({ length: rows + 1 }, (_, row) => {
    const rise = Math.min(Math.max(elevation + (row / rows - 0.5) * height, -90), 90) * RADIANS;
    return Array.from({ length: columns + 1 }, (_, column): Vec => {
      const turn = (column / columns - 0.5) * width * RADIANS;
      return [Math.cos(rise) * Math.cos(turn), Math.cos(rise) * Math.sin(turn), Math.sin(rise)];
    });
  });
}

/** A sector of the unit ball. */
export function beamVolume(width: number, height: number, elevation: number): Model {
  const arcs = beamArcs(width, height, elevation);
  const shape = new Shape();
  const fan = (rim: Vec[]) => {
    for (const [index, to] of rim.slice(1).entries())
      shape.face(PLAIN, [[0, 0, 0], rim[index] as Vec, to]);
  };
  for (const [row, upper] of arcs.slice(1).entries()) {
    const lower = arcs[row] as Vec[];
    for (let at = 1; at < upper.length; at++) {
      shape.face(PLAIN, [lower[at - 1], lower[at], upper[at], upper[at - 1]] as Vec[]);
    }
  }
  for (const arc of [arcs[0], arcs.at(-1)]) fan(arc as Vec[]);
  if (width < 360) for (const end of [0, -1]) fan(arcs.map((arc) => arc.at(end) as Vec));
  return model(shape);
}
