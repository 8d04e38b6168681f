// Bodies, lamps and workings on the map's 2D canvas.

import { LAMP } from "../bodies/globe";
import { footprints, Overhead, shownWith } from "../bodies/map";
import { linesOf } from "../bodies/workings";
import { spanOf } from "../elements/building";
import { cssColour, parseColour } from "../elements/forces";
import { LEGIBLE_PIXELS } from "../elements/scene";
import type { Stroke } from "../globe/picture";
import type { MapModel } from "../map/map-model";
import type { Working } from "../stream/traits";

const EDGE = "rgb(13 19 26 / 70%)";
const LEAST_LAMP_PIXELS = 3;
const GLOW_PER_RADIUS = 6;

type Pen = CanvasRenderingContext2D;

export function drawBodies(pen: Pen, map: MapModel, now: number): void {
  pen.lineJoin = "round";
  drawWorkings(pen, map, "rays", now);
  pen.strokeStyle = EDGE;
  for (const { object, outline, colour } of footprints(map, now)) {
    const whole = map.mirror.solids.ownerOf(object) ?? object;
    const pixels = spanOf(whole) / map.view.metresPerPixel;
    // It would lie on the symbol that stands for it.
    if (whole.kind === "entity" && pixels < LEGIBLE_PIXELS) continue;
    pen.beginPath();
    for (const { x, y } of outline) pen.lineTo(x, y);
    pen.closePath();
    pen.fillStyle = cssColour(colour);
    pen.fill();
    pen.lineWidth = Math.min(pixels / 30, 1);
    pen.stroke();
  }
  drawLamps(pen, map, now);
  drawWorkings(pen, map, "touches", now);
  drawWorkings(pen, map, "joints", now);
}

function drawLamps(pen: Pen, map: MapModel, now: number): void {
  for (const { slot, traits } of shownWith(map, "lamp")) {
    const { lamp, marker, appearance, body } = traits;
    if (!lamp) continue;
    const { x, y } = map.motion.locateOnScreen(slot, now, map.view, { x: 0, y: 0 });
    const metres = marker ? marker.length / 2 : LAMP.radius;
    const radius = Math.max(metres / map.view.metresPerPixel, LEAST_LAMP_PIXELS);
    const reach = radius * GLOW_PER_RADIUS;
    if (!map.view.contains({ x, y }, reach)) continue;
    const isOn = !lamp.off && lamp.intensity > 0;
    if (isOn) {
      const colour = cssColour((body ? undefined : parseColour(appearance?.colour)) ?? LAMP.colour);
      const glow = pen.createRadialGradient(x, y, radius, x, y, reach);
      for (const [share, alpha] of [
        [0, "cc"],
        [0.3, "44"],
        [1, "00"],
      ] as const)
        glow.addColorStop(share, colour + alpha);
      pen.fillStyle = glow;
      pen.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
    }
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = cssColour(isOn ? LAMP.onColour : LAMP.offColour);
    pen.fill();
    pen.lineWidth = 1;
    if (!isOn) pen.stroke();
  }
}

function drawWorkings(pen: Pen, map: MapModel, working: Working, now: number): void {
  const { solids } = map.mirror;
  const { metresPerPixel } = map.view;
  const paths = new Map<Stroke, Path2D>();
  for (const object of shownWith(map, working)) {
    const rows = solids.rowsOf(object, working);
    const isTooSmall = spanOf(solids.ownerOf(object) ?? object) < LEGIBLE_PIXELS * metresPerPixel;
    if (rows.length === 0 || (isTooSmall && working !== "rays")) continue;
    const overhead = new Overhead(map, object, now);
    for (const { from, to, stroke } of linesOf(working, rows, overhead.pose, metresPerPixel)) {
      const path = paths.get(stroke) ?? new Path2D();
      const [start, end] = [overhead.pixelOf(from), overhead.pixelOf(to)];
      path.moveTo(start.x, start.y);
      path.lineTo(end.x, end.y);
      paths.set(stroke, path);
    }
  }
  for (const [{ colour, opacity, width }, path] of paths) {
    Object.assign(pen, { strokeStyle: cssColour(colour), globalAlpha: opacity, lineWidth: width });
    pen.stroke(path);
  }
  pen.globalAlpha = 1;
}
