import type { MapView } from "../map/map-view";
import { clamp, type Point } from "../map/mercator";
import { CLICK_SLOP_PIXELS, pixelIn } from "./pane-events";

const WHEEL_PIXELS_PER_DOUBLING = 240;
/** Browsers report a pinch on a touchpad as a wheel with Ctrl held, in much smaller amounts. */
const PINCH_PIXELS_PER_DOUBLING = 70;
const PIXELS_PER_WHEEL_LINE = 33;

/** Makes dragging, the wheel and pinching on `surface` move the view. */
export function attachGestures(surface: HTMLElement, view: MapView): void {
  const pressed = new Map<number, Point>();
  let clickStart: Point | undefined;
  const locate = (event: MouseEvent) => pixelIn(surface, event);

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, locate(event));
    clickStart = pressed.size === 1 ? locate(event) : undefined;
  });

  surface.addEventListener("pointermove", (event) => {
    const to = locate(event);
    const from = pressed.get(event.pointerId);
    if (!from || (clickStart && distance(clickStart, to) <= CLICK_SLOP_PIXELS)) return;
    clickStart = undefined;
    pressed.set(event.pointerId, to);
    const other = [...pressed.values()].find((point) => point !== to);
    if (!other) return view.pan(to.x - from.x, to.y - from.y);
    view.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    const between = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
    view.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1), between);
  });

  surface.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  surface.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));

  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const inPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const pixels = event.deltaY * (inPixels ? 1 : PIXELS_PER_WHEEL_LINE);
    const perDoubling = event.ctrlKey ? PINCH_PIXELS_PER_DOUBLING : WHEEL_PIXELS_PER_DOUBLING;
    view.zoom(2 ** clamp(-pixels / perDoubling, -1, 1), locate(event));
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
