import type { Body } from "../../globe/body";
import { attitudeOf } from "../../globe/camera";
import { RADIANS } from "../../globe/space";
import type { View } from "../../globe/view";

const GREEN = "#b6ffc4";
const TAPE_PIXELS_PER_DEGREE = 5;
const KNOTS_PER_METRE_A_SECOND = 1.943844;

/** A head-up display for the first-person camera: heading, speed, height and a pitch ladder. */
export function drawCockpit(context: CanvasRenderingContext2D, view: View, body: Body): void {
  const { heading, pitch, roll } = attitudeOf(view.pose);
  const line = (...points: [number, number][]) => {
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.stroke();
  };
  context.save();
  Object.assign(context, {
    strokeStyle: GREEN,
    fillStyle: GREEN,
    lineWidth: 1.4,
    textAlign: "center",
    textBaseline: "middle",
  });
  Object.assign(context, {
    font: "600 13px ui-monospace, monospace",
    shadowColor: "#000",
    shadowBlur: 3,
  });
  context.translate(view.width / 2, view.height / 2);

  const tape = 130 - view.height / 2;
  for (let mark = Math.ceil((heading - 32) / 5) * 5; mark <= heading + 32; mark += 5) {
    const x = (mark - heading) * TAPE_PIXELS_PER_DEGREE;
    line([x, tape], [x, tape - (mark % 10 ? 4 : 8)]);
    if (mark % 10 === 0) context.fillText(`${(mark + 720) % 360}`.padStart(3, "0"), x, tape - 18);
  }
  line([-5, tape + 10], [0, tape + 3], [5, tape + 10]);
  for (const side of [-1, 1]) line([side * 22, 0], [side * 7, 0]);
  line([0, 7], [0, 16]);

  const isAircraft = body.object.entity_type.startsWith("1:2:");
  const usesKnots = isAircraft || body.isAfloat;
  const speed = Math.round(body.speed * (usesKnots ? KNOTS_PER_METRE_A_SECOND : 3.6));
  const out = Math.min(view.width * 0.3, 230);
  const readings = [
    [-out, `${speed} ${usesKnots ? "kt" : "km/h"}`],
    [out, `${Math.round(body.place[2])} m`],
  ] as const;
  for (const [x, text] of readings) {
    context.strokeRect(x - 40, -12, 80, 24);
    context.fillText(text, x, 1);
  }
  if (isAircraft) {
    context.fillText(`${Math.round(body.height)} m AGL`, out, 28);
    context.rotate(-roll * RADIANS);
    for (let rung = Math.ceil((pitch - 13) / 5) * 5; rung <= pitch + 13; rung += 5) {
      const y = Math.tan((pitch - rung) * RADIANS) * view.focalLength;
      context.setLineDash(rung < 0 ? [6, 4] : []);
      for (const side of [-1, 1]) line([side * 40, y], [side * (rung ? 90 : 150), y]);
      if (rung) context.fillText(`${rung}`, 108, y);
    }
  }
  context.restore();
}
