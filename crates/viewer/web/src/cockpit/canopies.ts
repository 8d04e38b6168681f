// What surrounds a pilot, as patches of the sphere round the eye. They turn with the head.

import type { Sight } from "./hud-geometry";

export interface Panel {
  colour: number;
  patches: Sight[][];
}

const [SHELL, COAMING, FRAME, NOSE, COWLING, WING] = [
  0x161a1f, 0x232930, 0x1c2127, 0x69727b, 0xc9ccca, 0xb4b8b8,
];
const STEP = 4;

/** Between two heights that depend on the degrees from the nose, on both sides. */
function band(
  from: number,
  to: number,
  lower: (out: number) => number,
  upper: (out: number) => number,
): Sight[][] {
  const count = Math.ceil((to - from) / STEP);
  return [1, -1].flatMap((side) =>
    Array.from({ length: count }, (_, index): Sight[] => {
      const [a = 0, b = 0] = [index, index + 1].map((at) => from + ((to - from) * at) / count);
      return [
        [side * a, lower(a)],
        [side * b, lower(b)],
        [side * b, upper(b)],
        [side * a, upper(a)],
      ];
    }),
  );
}

/** A strut through these points, on both sides. */
function strut(points: Sight[], width: number): Sight[][] {
  const edge = (index: number, by: number): Sight => {
    const [right = 0, up = 0] = points[index] ?? [];
    const [a, b] = [points[index - 1] ?? [right, up], points[index + 1] ?? [right, up]];
    const [across = 0, rise = 0] = [0, 1].map((axis) => (b[axis] ?? 0) - (a[axis] ?? 0));
    const share = by / Math.hypot(across, rise);
    return [right + rise * share, up - across * share];
  };
  const half = points
    .slice(1)
    .map((_, at) => [
      edge(at, -width / 2),
      edge(at + 1, -width / 2),
      edge(at + 1, width / 2),
      edge(at, width / 2),
    ]);
  return [...half, ...half.map((patch) => patch.map(([right, up]): Sight => [-right, up]))];
}

const floor = () => -90;
/** It falls from `top` at the nose to `side` at `width` degrees, and stays there. */
const hump = (top: number, side: number, width: number) => (out: number) =>
  side + ((top - side) * (1 + Math.cos(Math.PI * Math.min(out / width, 1)))) / 2;
const arch = (width: number, foot: number, top: number): Sight[] =>
  Array.from({ length: 25 }, (_, at) => {
    const angle = (at / 24) * (Math.PI / 2);
    return [width * Math.cos(angle), foot + (top - foot) * Math.sin(angle)];
  });

function dash(edge: (out: number) => number): Panel[] {
  return [
    { colour: COAMING, patches: band(0, 180, floor, edge) },
    { colour: SHELL, patches: band(0, 180, floor, (out) => edge(out) - 1.6) },
  ];
}

export const CANOPIES = {
  jet: [
    {
      colour: NOSE,
      patches: band(
        0,
        12,
        () => -22,
        (out) => -17.4 - (out / 7) ** 2,
      ),
    },
    { colour: FRAME, patches: strut(arch(40, -27, 31), 1.5) },
    ...dash(hump(-19, -26, 52)),
    // The seat's back.
    { colour: SHELL, patches: band(152, 180, floor, (out) => hump(16, -26, 28)(180 - out)) },
  ],
  light: [
    {
      colour: COWLING,
      patches: band(
        0,
        32,
        () => -26,
        (out) => -13 - (out / 10.5) ** 2,
      ),
    },
    {
      colour: WING,
      patches: band(
        58,
        128,
        (out) => 9 + Math.abs(out - 92) / 6,
        () => 40,
      ),
    },
    {
      colour: WING,
      patches: strut(
        [
          [84, -24],
          [88, 11],
        ],
        1.6,
      ),
    },
    {
      colour: FRAME,
      patches: [
        ...strut(
          [
            [43, -24],
            [42, -8],
            [39, 8],
            [34, 26],
          ],
          3,
        ),
        ...strut(
          [
            [118, -24],
            [118, 26],
          ],
          9,
        ),
      ],
    },
    {
      colour: SHELL,
      patches: [...band(0, 180, hump(26, 21, 60), () => 90), ...band(150, 180, floor, () => 30)],
    },
    ...dash(hump(-18, -23, 55)),
  ],
  helicopter: [
    {
      colour: FRAME,
      patches: [
        ...strut(arch(42, -50, 31), 2),
        ...strut(
          [
            [100, -50],
            [100, 45],
          ],
          7,
        ),
      ],
    },
    {
      colour: SHELL,
      patches: [
        ...band(
          0,
          180,
          () => 44,
          () => 90,
        ),
        ...band(135, 180, floor, () => 45),
      ],
    },
    ...dash(hump(-19, -48, 75)),
  ],
} satisfies Record<string, Panel[]>;
