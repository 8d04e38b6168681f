import type { MapView } from "../map/map-view";
import { mercatorX, mercatorY, unproject } from "../map/mercator";
import type { Strokes } from "./strokes";

const PEN = { width: 1, colour: 0xb9d2e6, opacity: 0.2 };
const LEAST_SPACING_PIXELS = 110;

/** Lines of latitude and longitude, which give a map without terrain something to move against. */
export function drawGraticule(strokes: Strokes, view: MapView): void {
  const { left, top, right, bottom } = view.box();
  const step = spacing((LEAST_SPACING_PIXELS / view.scale) * 360);
  const multiples = (from: number, to: number) => {
    const first = Math.ceil(from / step);
    return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, n) => (first + n) * step);
  };
  for (const longitude of multiples((left - 0.5) * 360, (right - 0.5) * 360)) {
    const x = (mercatorX(longitude) - left) * view.scale;
    strokes.add({ x, y: 0 }, { x, y: view.height }, PEN);
  }
  const latitudeAt = (y: number) => unproject({ x: 0, y })[0];
  for (const latitude of multiples(latitudeAt(bottom), latitudeAt(top))) {
    const y = view.screenY(mercatorY(latitude));
    strokes.add({ x: 0, y }, { x: view.width, y }, PEN);
  }
}

/** A round number of degrees, not under `least` unless that is over 30. All divide 360. */
function spacing(least: number): number {
  if (least > 10) return 30;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}
