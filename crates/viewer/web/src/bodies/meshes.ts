// The shapes that bodies are drawn with. Each fills the box from -1 to 1, and is stretched to fit.

import { FINISH, type Mesh, Shape } from "../globe/models/shape";
import { unit, type Vec } from "../globe/space";

const PLAIN = 0xffffff;
const made = new Map<string, Mesh>();

export type Primitive = "box" | "sphere" | "cylinder";

/** Round ones have fewer faces when they look small. */
export function meshOf(primitive: Primitive, pixelsAcross: number): Mesh {
  const sides = primitive === "box" ? 4 : pixelsAcross < 24 ? 10 : 40;
  const key = `${primitive} ${sides}`;
  const mesh = made.get(key) ?? build(primitive, sides);
  made.set(key, mesh);
  return mesh;
}

function build(primitive: Primitive, sides: number): Mesh {
  const shape = new Shape();
  if (primitive === "box") return shape.box(PLAIN, [-1, 1], [-1, 1], [-1, 1]).mesh();
  if (primitive === "sphere") shape.ball(PLAIN, [0, 0, 0], 1, sides);
  else shape.tube(PLAIN, [0, -1, 0], [0, 1, 0], 1, 1, sides);
  const mesh = shape.mesh();
  for (let at = 0; at < mesh.positions.length; at += 3) {
    const [x = 0, y = 0, z = 0] = mesh.positions.subarray(at, at + 3);
    if (primitive === "cylinder" && Math.abs(mesh.normals[at + 1] ?? 0) > 0.5) continue;
    const outwards: Vec = [x, primitive === "sphere" ? y : 0, z];
    mesh.normals.set(unit(outwards), at);
    mesh.paints[(at / 3) * 4 + 3] = FINISH.curved;
  }
  return mesh;
}
