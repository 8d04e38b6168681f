// Works any page with a pad or the arrow keys, by moving the browser's own focus.

import type { ScreenAction } from "../input";

const CONTROLS = ":is(button, input, select):enabled, [tabindex='0']";
const WAYS: Partial<Record<ScreenAction, [x: number, y: number]>> = {
  up: [0, -1],
  down: [0, 1],
  left: [-1, 0],
  right: [1, 0],
};
/** The next row is preferred to a control that is straight ahead but further off. */
const ROW_COST = 20;
const SCROLL_PIXELS = 80;

const controlsIn = (root: Element) =>
  [...root.querySelectorAll<HTMLElement>(CONTROLS)].filter((each) => each.offsetParent !== null);

/** Gives the focus to the control that asks for it, or else the first. */
export function focusFirst(root: Element): void {
  const controls = controlsIn(root);
  const wanted = (selector: string) => controls.find((each) => each.matches(selector));
  (wanted('[data-first="true"]') ?? wanted(".page-body *") ?? controls[0])?.focus();
}

/** Says whether the action meant anything. */
export function steer(root: Element, action: ScreenAction): boolean {
  const way = WAYS[action];
  if (!way && action !== "choose") return false;
  const controls = controlsIn(root);
  const now = controls.find((each) => each === document.activeElement);
  if (!now) focusFirst(root);
  else if (!way) press(now);
  else if (!adjust(now, way)) nearest(now, controls, way)?.focus();
  return true;
}

function press(control: HTMLElement): void {
  if (control instanceof HTMLSelectElement) adjust(control, [1, 0]);
  else control.click();
}

/** Left and right change a value, and up and down scroll a text until its end. */
function adjust(control: HTMLElement, [x, y]: [number, number]): boolean {
  if (x === 0) {
    const before = control.scrollTop;
    if (control.hasAttribute("tabindex")) control.scrollTop += y * SCROLL_PIXELS;
    return control.scrollTop !== before;
  }
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = (control.selectedIndex + x + control.length) % control.length;
  } else if (control instanceof HTMLInputElement && ["range", "number"].includes(control.type)) {
    control.stepUp(x);
  } else return false;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}

/** Past the top or the bottom, it comes round to the other. */
function nearest(from: HTMLElement, all: HTMLElement[], [x, y]: [number, number]) {
  const here = from.getBoundingClientRect();
  const gap = (low: number, high: number, otherLow: number, otherHigh: number) =>
    Math.max(0, otherLow - high, low - otherHigh);
  // What has scrolled out of a page lies over its heading, and must not be taken for it.
  const body = from.closest(".page-body");
  const costs = all.flatMap((control) => {
    const there = control.getBoundingClientRect();
    const across = gap(here.left, here.right, there.left, there.right);
    const upright = gap(here.top, here.bottom, there.top, there.bottom);
    const ahead =
      x === 0
        ? (y > 0 ? there.top - here.bottom : here.top - there.bottom) + 4
        : (x > 0 ? there.left - here.right : here.left - there.right) + 4;
    if (control === from || ahead < 0 || (x !== 0 && upright > 0)) return [];
    const isOutside = body !== null && !body.contains(control);
    const cost = ahead * ROW_COST + across + (isOutside ? 1e6 : 0);
    return [{ control, cost }];
  });
  const best = costs.sort((a, b) => a.cost - b.cost)[0]?.control;
  return best ?? (y === 0 ? undefined : all.at(y > 0 ? 0 : -1));
}

/** The pointer and the keys share one highlight. A field keeps the focus while it is typed in. */
export function focusOnHover({ target, movementX, movementY }: PointerEvent): void {
  if (!(target instanceof Element) || (movementX === 0 && movementY === 0)) return;
  if (document.activeElement?.matches("input, select")) return;
  target.closest<HTMLElement>(".entry, .row-button")?.focus({ preventScroll: true });
}
