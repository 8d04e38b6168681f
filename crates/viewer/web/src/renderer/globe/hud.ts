// The marks of the head-up display.

import { bearingOnScreen, ladder, pixelTowards, tapeMarks } from "../../cockpit/hud-geometry";
import { displayName } from "../../elements/names";
import type { Body } from "../../globe/body";
import { along, distance, type Vec } from "../../globe/space";
import type { View } from "../../globe/view";
import type { Point } from "../../map/mercator";
import { AMBER, type HudPen } from "./hud-pen";

const TAPE_REACH = 88;
const MARKS_EACH_WAY = 6;
const WINDOW = "rgb(4 18 10 / 62%)";
/** The flight-path marker stays this near the nose. */
const PATH_REACH = 215;
const POINTER_REACH = 150;
const LONGEST_NAME = 24;

export function drawLadder(
  pen: HudPen,
  view: View,
  heading: number,
  pitch: number,
  nose: Point,
): void {
  const { context, size } = pen;
  context.save();
  context.beginPath();
  context.rect(nose.x - 185 * size, nose.y - 158 * size, 370 * size, 382 * size);
  context.clip();
  for (const { degrees, centre, tilt } of ladder(view, heading, pitch)) {
    const draw = () => {
      for (const side of [-1, 1]) {
        if (degrees === 0) {
          pen.lines([
            [side * 26, 0],
            [side * 170, 0],
          ]);
          continue;
        }
        // The ends point to the horizon, and rungs below it are broken.
        context.setLineDash(degrees < 0 ? [8, 5] : []);
        pen.lines([
          [side * 30, 0],
          [side * 82, 0],
          [side * 82, Math.sign(degrees) * 7],
        ]);
        context.setLineDash([]);
        pen.text(`${degrees}`, side * 98, Math.sign(degrees) * 3, 12);
      }
    };
    pen.at(centre, draw, tilt);
  }
  context.restore();
}

/** Where the vehicle is going. It is amber while it is held at the display's edge. */
export function drawFlightPath(pen: HudPen, view: View, velocity: Vec, nose: Point): void {
  const at = pixelTowards(view, velocity);
  if (!at) return;
  const share = Math.min((PATH_REACH * pen.size) / Math.hypot(at.x - nose.x, at.y - nose.y), 1);
  pen.at({ x: nose.x + (at.x - nose.x) * share, y: nose.y + (at.y - nose.y) * share }, () => {
    if (share < 1) pen.colour = AMBER;
    pen.circle(7);
    pen.lines(
      [
        [-20, 0],
        [-7, 0],
      ],
      [
        [7, 0],
        [20, 0],
      ],
      [
        [0, -7],
        [0, -15],
      ],
    );
  });
}

export function drawHeading(pen: HudPen, heading: number, y: number): void {
  const named = (degrees: number) =>
    `${((Math.round(degrees) % 360) + 360) % 360 || 360}`.padStart(3, "0");
  const marks = tapeMarks(heading, 5, 27).map(([mark, offset]) => [mark, offset * 145] as const);
  pen.lines(
    ...marks.map(
      ([mark, x]) =>
        [
          [x, y + 12],
          [x, y + (mark % 10 ? 8 : 4)],
        ] as const,
    ),
  );
  for (const [mark, x] of marks)
    if (mark % 10 === 0 && Math.abs(x) > 38) pen.text(named(mark), x, y - 6, 12);
  pen.box(0, y - 9, 48, 24, WINDOW);
  pen.text(named(heading), 0, y - 8, 17);
  pen.lines([
    [-5, y + 21],
    [0, y + 14],
    [5, y + 21],
  ]);
}

interface Tape {
  value: number;
  unit: string;
  every: number;
  least: number;
  notes: string[];
}

/** On the left if `x` is negative. */
export function drawTape(pen: HudPen, x: number, { value, unit, every, least, notes }: Tape): void {
  const side = Math.sign(x);
  const align = side < 0 ? "right" : "left";
  const marks = tapeMarks(value, every, every * MARKS_EACH_WAY)
    .filter(([mark]) => mark >= least)
    .map(([mark, offset]) => [mark, -offset * TAPE_REACH, mark % (5 * every) === 0] as const);
  pen.lines(
    ...marks.map(
      ([, y, isMain]) =>
        [
          [x, y],
          [x + side * (isMain ? 11 : 6), y],
        ] as const,
    ),
  );
  for (const [mark, y, isMain] of marks)
    if (isMain && Math.abs(y) > 22) pen.text(`${mark}`, x + side * 16, y, 12, align);
  pen.box(x + side * 50, 0, 72, 28, WINDOW);
  pen.text(`${Math.round(value) || 0}`, x + side * 50, 1, 19);
  pen.lines([
    [x - side * 9, -5],
    [x - side * 2, 0],
    [x - side * 9, 5],
  ]);
  pen.text(unit, x + side * 16, -TAPE_REACH - 16, 12, align);
  for (const [row, note] of notes.entries())
    pen.text(note, x + side * 4, TAPE_REACH + 22 + row * 18, 13, align);
}

/** A box on it or, while it is out of the picture, an arrow towards it. */
export function drawTarget(pen: HudPen, view: View, target: Body, own: Body): void {
  const point = along(target.pose.origin, target.pose.z, target.top / 2);
  const range = `${(distance(point, own.pose.origin) / 1000).toFixed(1)} km`;
  const pixel = view.sees(point, 0) ? view.pixelOf(point) : undefined;
  pen.at(pixel ?? { x: view.width / 2, y: view.height / 2 }, () => {
    pen.colour = AMBER;
    if (pixel) {
      pen.box(0, 0, 34, 34);
      pen.text(`${displayName(target.object).slice(0, LONGEST_NAME)} ${range}`, 0, 30, 12);
      return;
    }
    const angle = bearingOnScreen(view, point);
    const corner = (out: number, turn: number) =>
      [Math.cos(angle + turn) * out, Math.sin(angle + turn) * out] as const;
    pen.lines([
      corner(POINTER_REACH, -0.06),
      corner(POINTER_REACH + 16, 0),
      corner(POINTER_REACH, 0.06),
    ]);
    pen.text(range, ...corner(POINTER_REACH - 28, 0), 12);
  });
}
