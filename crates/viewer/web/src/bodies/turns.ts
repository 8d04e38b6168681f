// Poses as quaternions, and poses within poses.

import { dot, mix, type Pose, subtract, type Vec, within } from "../globe/space";
import type { Piece, Triple } from "../stream/traits";

type Turn = Piece["turn"];

/** The engine's axes are forward, right and down, and the viewer's forward, left and up. */
export function flipped([x, y, z]: Triple): Vec {
  return [x, -y, -z];
}

export function poseOf(origin: Vec, turn: Turn): Pose {
  const [x, y, z, w] = turn;
  const s = 2 / (x * x + y * y + z * z + w * w || 1);
  return {
    origin,
    x: [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    y: [s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    z: [s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
  };
}

function turnOf({ x, y, z }: Pose): Turn {
  // Each is the same turn, scaled by one of its own components: the longest is the most exact.
  const candidates: Turn[] = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const best = candidates.find((turn, index) => (turn[index] ?? 0) > 0.99) ?? [0, 0, 0, 1];
  const size = Math.hypot(...best);
  return [best[0] / size, best[1] / size, best[2] / size, best[3] / size];
}

/** Part of the way, by the shortest turn. Angles would send a wheel astray as it goes over the top. */
export function blended(from: Pose, to: Pose, share: number): Pose {
  const [a, b] = [turnOf(from), turnOf(to)];
  const side = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -1 : 1;
  const at = (axis: 0 | 1 | 2) => mix(from.origin[axis], to.origin[axis], share);
  const turn = (index: 0 | 1 | 2 | 3) => mix(a[index], side * b[index], share);
  return poseOf([at(0), at(1), at(2)], [turn(0), turn(1), turn(2), turn(3)]);
}

/** A pose that is given in another's axes. */
export function composed(outer: Pose, { origin, x, y, z }: Pose): Pose {
  const axes: Pose = { ...outer, origin: [0, 0, 0] };
  return {
    origin: within(outer, origin),
    x: within(axes, x),
    y: within(axes, y),
    z: within(axes, z),
  };
}

/** The reverse of `composed`. */
export function seenFrom(outer: Pose, { origin, x, y, z }: Pose): Pose {
  const own = (vector: Vec): Vec => [
    dot(vector, outer.x),
    dot(vector, outer.y),
    dot(vector, outer.z),
  ];
  return { origin: own(subtract(origin, outer.origin)), x: own(x), y: own(y), z: own(z) };
}

export function poseOfPiece(body: Pose, { at, turn: [x, y, z, w] }: Piece): Pose {
  return composed(body, poseOf(flipped(at), [x, -y, -z, w]));
}
