// Waiting for the key, button or axis that a person wants to bind.

import type { Pad } from "./devices";
import type { Input } from "./input";
import type { Device } from "./maps";
import { MOUSE_BUTTONS } from "./names";

/** Of an axis's range of 2. It is more than any stick trembles. */
const MOVED = 0.5;
const MOVED_PIXELS = 80;

/**
 * Calls `done` once: with the input, or with nothing if Esc gives up, which it does for any device
 * but the keyboard. Gives a function that stops waiting.
 */
export function catchInput(
  input: Input,
  device: Device,
  isAxis: boolean,
  done: (name?: string, pad?: Pad) => void,
): () => void {
  const listening = new AbortController();
  const stop = () => {
    listening.abort();
    stopTicks();
    input.catcher = undefined;
  };
  const finish = (name?: string, pad?: Pad) => {
    stop();
    done(name, pad);
  };
  input.catcher = (press) => {
    if (press.device === device && !isAxis) finish(press.input, press.pad);
    else if (press.input === "Esc") finish();
  };
  // A lever may rest anywhere, so it is movement that counts.
  const rests = new Map<Pad, Map<string, number>>();
  const stopTicks = input.ticked.listen(() => {
    for (const pad of input.devices.pads.filter((each) => isAxis && each.device === device)) {
      const rest = rests.get(pad) ?? new Map(pad.axes);
      rests.set(pad, rest);
      const moved = [...pad.axes].find(
        ([axis, at]) => Math.abs(at - (rest.get(axis) ?? 0)) > MOVED,
      );
      if (moved) return finish(moved[0], pad);
    }
  });
  if (device === "mouse") catchMouse(isAxis, finish, listening.signal);
  return stop;
}

function catchMouse(isAxis: boolean, finish: (name?: string) => void, signal: AbortSignal): void {
  const options = { capture: true, passive: false, signal };
  let start: PointerEvent | undefined;
  const onMove = (event: PointerEvent) => {
    start ??= event;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(x, y) > MOVED_PIXELS) finish(Math.abs(x) > Math.abs(y) ? "x" : "y");
  };
  const take = (event: Event, name: string | undefined) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    finish(name);
  };
  if (isAxis) {
    addEventListener("pointermove", onMove, options);
    return;
  }
  // These come last in a press, so that none of it reaches what is under the pointer.
  for (const type of ["click", "auxclick", "contextmenu"] as const) {
    addEventListener(type, (event) => take(event, MOUSE_BUTTONS[event.button]), options);
  }
  addEventListener(
    "wheel",
    (event) => take(event, event.deltaY < 0 ? "wheel-up" : "wheel-down"),
    options,
  );
}
