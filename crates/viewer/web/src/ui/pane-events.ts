import type { Point } from "../map/mercator";
import { Signal } from "../signal";
import type { PaneEvent } from "./extension";

/** A press that strays no further than this is a click. */
export const CLICK_SLOP_PIXELS = 5;

const OFFERED = {
  pointerdown: "down",
  pointermove: "move",
  pointerup: "up",
  dblclick: "double-click",
  contextmenu: "context-menu",
  drop: "drop",
} as const;

/** Where the pointer is in a pane. Only those that listen render again when it moves. */
export class Cursor {
  at: Point | undefined;
  readonly moved = new Signal();
}

export interface PaneHandlers {
  /** True keeps the event from the view, and makes no click of it. */
  offer(event: Omit<PaneEvent, "pane">): boolean;
  click(at: Point): void;
  hover(at: Point | undefined): void;
}

export function pixelIn(surface: HTMLElement, { clientX, clientY }: MouseEvent): Point {
  const { left, top } = surface.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** Hears the pointer on its way down to whichever view is in `surface`. */
export function attachPaneEvents(surface: HTMLElement, on: PaneHandlers): void {
  let clickStart: Point | undefined;
  const hear = (type: PaneEvent["type"], source: MouseEvent) => {
    // The browser would leave the page for the file, or cover the pane with its menu.
    if (type === "drop" || type === "context-menu") source.preventDefault();
    if (source.target instanceof Element && source.target.closest("button, input, select, label"))
      return;
    const pixel = pixelIn(surface, source);
    if (type === "move") on.hover(pixel);
    if (
      clickStart &&
      Math.hypot(pixel.x - clickStart.x, pixel.y - clickStart.y) > CLICK_SLOP_PIXELS
    ) {
      clickStart = undefined;
    }
    if (on.offer({ type, pixel, source })) {
      if (type !== "move") clickStart = undefined;
      // A view that saw the press must see its end, and one that did not ignores it.
      if (type !== "up") source.stopPropagation();
      if (type === "down" && source instanceof PointerEvent)
        surface.setPointerCapture(source.pointerId);
    } else if (type === "down") {
      const isAlone = source instanceof PointerEvent && source.isPrimary;
      clickStart = isAlone && source.button === 0 ? pixel : undefined;
    } else if (type === "up" && clickStart) {
      on.click(clickStart);
      clickStart = undefined;
    }
  };
  for (const [name, type] of Object.entries(OFFERED)) {
    surface.addEventListener(name, (event) => hear(type, event as MouseEvent), { capture: true });
  }
  surface.addEventListener("dragover", (event) => event.preventDefault());
  surface.addEventListener("pointerleave", () => on.hover(undefined));
}
