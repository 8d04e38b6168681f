import type { GlobeView } from "../../globe/globe-view";
import { clamp, type Place } from "../../globe/space";
import type { Point } from "../../map/mercator";
import { CLICK_SLOP_PIXELS, pixelIn } from "../pane-events";

const DEGREES_PER_PIXEL = 0.25;
const WHEEL_PIXELS_PER_DOUBLING = 300;
/** Browsers report a pinch on a touchpad as a wheel with Ctrl held, in much smaller amounts. */
const PINCH_PIXELS_PER_DOUBLING = 70;
const PIXELS_PER_WHEEL_LINE = 33;

const apart = (a: Point, b: Point) => Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1);

/** Dragging holds the ground, or with Shift or another button turns. The wheel and a pinch zoom. */
export function attachCameraGestures(surface: HTMLElement, view: GlobeView): void {
  const { director } = view;
  const { camera } = director;
  const pressed = new Map<number, Point>();
  let held: Place | undefined;
  let isDragging = false;

  const turn = (right: number, down: number) => {
    const isCircling = ["orbit", "follow", "chase"].includes(camera.mode);
    const rate = isCircling ? DEGREES_PER_PIXEL : -DEGREES_PER_PIXEL / 3;
    camera.turn(right * rate, -down * rate);
    director.look();
  };

  surface.addEventListener("pointerdown", (event) => {
    const pixel = pixelIn(surface, event);
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixel);
    held = view.placeAt(pixel);
    isDragging = false;
  });

  surface.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pixelIn(surface, event)];
    // Something else may have taken the end of the press, such as a menu.
    if (event.buttons === 0) pressed.delete(event.pointerId);
    if (!from || event.buttons === 0 || (!isDragging && apart(from, to) <= CLICK_SLOP_PIXELS))
      return;
    isDragging = true;
    view.isFraming = false;
    pressed.set(event.pointerId, to);
    const other = [...pressed.values()].find((point) => point !== to);
    const [right, down] = [to.x - from.x, to.y - from.y];
    if (other) {
      held = undefined;
      view.zoom(apart(to, other) / apart(from, other));
      turn(right / 2, down / 2);
    } else if (camera.mode !== "orbit" || event.buttons !== 1 || event.shiftKey || event.ctrlKey) {
      held = undefined;
      turn(right, down);
    } else if (!held || !view.hold(held, to, camera.range)) {
      held = undefined;
      view.pan(right, down);
    }
  });

  for (const name of ["pointerup", "pointercancel"] as const) {
    surface.addEventListener(name, (event) => pressed.delete(event.pointerId));
  }

  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels =
      event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    const perDoubling = event.ctrlKey ? PINCH_PIXELS_PER_DOUBLING : WHEEL_PIXELS_PER_DOUBLING;
    view.zoom(2 ** clamp(-pixels / perDoubling, -1, 1), pixelIn(surface, event));
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
}
