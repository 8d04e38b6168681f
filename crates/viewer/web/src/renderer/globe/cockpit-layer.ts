import { CANOPIES, type Panel } from "../../cockpit/canopies";
import { outlineOf, pixelTowards } from "../../cockpit/hud-geometry";
import { flies } from "../../cockpit/protocol";
import { type Gauge, type Readings, readingsOf, type SeatPicture } from "../../cockpit/readings";
import type { Body } from "../../globe/body";
import type { Picture } from "../../globe/picture";
import { anglesOf, clamp, dot, levelPose } from "../../globe/space";
import type { View } from "../../globe/view";
import { MOUSE_REACH } from "../../input/listening";
import { drawFlightPath, drawHeading, drawLadder, drawTape, drawTarget } from "./hud";
import { AMBER, DIM, GREEN, HudPen, RED } from "./hud-pen";

/** The display is laid out for a view of this size, and scaled to fit. */
const [WIDTH, HEIGHT] = [700, 720];
const GAUGE_WIDTH = 76;
/** Slower than this, in metres a second, a velocity points nowhere in particular. */
const SLOWEST_PATH = 8;

/** The canopy and the instruments of the body that the camera is in or on. */
export function drawCockpit(
  context: CanvasRenderingContext2D,
  picture: Picture,
  body: Body,
  seat: SeatPicture | undefined,
): void {
  const { view } = picture;
  const readings = readingsOf(body, seat?.dashboard);
  const centre = { x: view.width / 2, y: view.height / 2 };
  context.save();
  const pen = new HudPen(
    context,
    clamp(Math.min(view.width / WIDTH, view.height / HEIGHT), 0.6, 1.8),
  );
  const target = picture.bodyOf(seat?.dashboard.target);
  if (target) drawTarget(pen, view, target, body);
  const isWreck = body.damage === "destroyed";
  if (!isWreck) drawInstruments(pen, view, body, readings, seat);
  if (body.isViewpoint && flies(readings.vehicle))
    drawCanopy(context, picture, body, canopyOf(body, readings, seat));
  if (!isWreck)
    pen.at({ x: centre.x, y: view.height }, () =>
      drawGauges(pen, readings.gauges, seat, view.width / pen.size),
    );
  pen.at(centre, () => {
    pen.colour = RED;
    for (const [row, text] of readings.warnings.slice(0, 3).entries()) {
      pen.box(0, 128 + row * 34, text.length * 13 + 22, 28, "rgb(40 0 0 / 60%)");
      pen.text(text, 0, 129 + row * 34, 20);
    }
  });
  if (seat?.isMouseStick && seat.isHeld) {
    pen.colour = DIM;
    pen.at(centre, () => {
      pen.circle(3);
      pen.circle((MOUSE_REACH * Math.min(view.width, view.height)) / pen.size);
    });
  }
  context.restore();
}

function drawInstruments(
  pen: HudPen,
  view: View,
  body: Body,
  readings: Readings,
  seat: SeatPicture | undefined,
): void {
  const { heading, pitch } = anglesOf(body.pose);
  const isAircraft = flies(readings.vehicle);
  // From inside it is fixed to the glass, and from outside to the screen.
  const nose = body.isViewpoint
    ? pixelTowards(view, body.pose.x)
    : { x: view.width / 2, y: view.height / 2 };
  if (!nose) return;
  const out = body.isViewpoint ? 205 : Math.min(view.width / pen.size / 2 - 110, 400);
  if (body.isViewpoint) {
    if (isAircraft) drawLadder(pen, view, heading, pitch, nose);
    pen.at(nose, () =>
      pen.lines(
        [
          [-9, 0],
          [-3, 0],
        ],
        [
          [3, 0],
          [9, 0],
        ],
        [
          [0, -9],
          [0, -3],
        ],
        [
          [0, 3],
          [0, 9],
        ],
      ),
    );
    if (seat && isAircraft && Math.hypot(...seat.velocity) > SLOWEST_PATH)
      drawFlightPath(pen, view, seat.velocity, nose);
  }
  pen.at(nose, () => {
    drawHeading(pen, heading, -182);
    const { speed, speedUnit, altitude, underSpeed, underAltitude, vehicle } = readings;
    drawTape(pen, -out, {
      value: speed,
      unit: speedUnit,
      every: vehicle === "aeroplane" ? 10 : 2,
      notes: underSpeed,
      least: 0,
    });
    if (isAircraft)
      drawTape(pen, out, {
        value: altitude,
        unit: "ft",
        every: 100,
        notes: underAltitude,
        least: -Infinity,
      });
  });
}

function canopyOf({ radius }: Body, { vehicle }: Readings, seat: SeatPicture | undefined): Panel[] {
  if (vehicle === "helicopter") return CANOPIES.helicopter;
  return (seat?.dashboard.flight?.is_jet ?? radius > 7) ? CANOPIES.jet : CANOPIES.light;
}

function drawCanopy(
  context: CanvasRenderingContext2D,
  { view, sun }: Picture,
  body: Body,
  panels: Panel[],
): void {
  const light = clamp(0.55 + dot(sun, levelPose(view.place).z) * 2, 0.3, 1);
  for (const { colour, patches } of panels) {
    const paint = `rgb(${[16, 8, 0].map((shift) => ((colour >> shift) & 255) * light).join()})`;
    Object.assign(context, { fillStyle: paint, strokeStyle: paint, lineWidth: 1 });
    for (const patch of patches) {
      const outline = outlineOf(view, body.pose, patch);
      if (outline.every(({ x }) => x < 0) || outline.every(({ x }) => x > view.width)) continue;
      context.beginPath();
      for (const { x, y } of outline) context.lineTo(x, y);
      context.closePath();
      context.fill();
      // It closes the seams between patches.
      context.stroke();
    }
  }
}

/** A row above the bottom edge, with the stick and the rudder first. */
function drawGauges(
  pen: HudPen,
  gauges: Gauge[],
  seat: SeatPicture | undefined,
  room: number,
): void {
  if (!seat || gauges.length === 0) return;
  const { context } = pen;
  const width = (gauges.length + 1) * GAUGE_WIDTH;
  const fit = Math.min((room - 30) / width, 1);
  context.scale(fit, fit);
  context.fillStyle = "rgb(9 13 16 / 82%)";
  context.beginPath();
  context.roundRect(-width / 2 - 4, -70, width + 8, 60, 8);
  context.fill();
  const { pitch, roll, yaw } = seat.dashboard.controls;
  const first = (GAUGE_WIDTH - width) / 2;
  pen.colour = DIM;
  pen.box(first, -43, 38, 38);
  pen.colour = GREEN;
  pen.circle(2.5, first + roll * 16, -43 + pitch * 16);
  pen.lines([
    [first + yaw * 19, -21],
    [first + yaw * 19, -14],
  ]);
  for (const [index, { title, text, share, tone }] of gauges.entries()) {
    const x = first + (index + 1) * GAUGE_WIDTH;
    pen.colour = "#93a8a0";
    pen.text(title, x, -56, 10);
    pen.colour = tone === "caution" ? AMBER : tone === "off" ? DIM : GREEN;
    pen.text(text, x, -38, 16);
    if (share === undefined) continue;
    context.fillStyle = "#26332c";
    context.fillRect(x - 26, -24, 52, 4);
    context.fillStyle = pen.colour;
    context.fillRect(x - 26, -24, 52 * clamp(share, 0, 1), 4);
  }
}
