// Tells the input what the browser says of the keyboard, the mouse and pads.

import type { Input } from "./input";
import { keyName, MOUSE_BUTTONS } from "./names";

const POLL_MS = 16;
const RETRY_MS = 2000;
/** A notch of the wheel is a press of this long. */
const WHEEL_MS = 100;
/** The share of the view's smaller side that takes the mouse stick from its centre to its stop. */
export const MOUSE_REACH = 0.4;
const TAKES_KEYS = "input:not([type=checkbox], [type=radio]), textarea, select, dialog, dialog *";
const TAKES_TEXT = "input:not([type=checkbox], [type=radio], [type=range]), textarea, select";

const isIn = ({ target }: Event, selector: string) =>
  target instanceof Element && target.matches(selector);

/** Whether a field or a dialog has the focus. */
export const isTyped = (event: KeyboardEvent) => isIn(event, TAKES_KEYS);

export function listen(input: Input): void {
  const load = () => input.maps.load().catch(() => setTimeout(load, RETRY_MS));
  load();
  // The files may have been edited meanwhile.
  addEventListener("focus", () => input.maps.load().catch(() => {}));
  addEventListener("blur", () => input.devices.letGo());
  listenToKeys(input);
  listenToMouse(input);
  // Not on animation frames, which a slow picture would hold up.
  setInterval(() => {
    // A page that is not on loopback or HTTPS may have no gamepads.
    input.devices.poll(navigator.getGamepads?.() ?? []);
    input.ticked.emit(performance.now());
  }, POLL_MS);
}

function listenToKeys(input: Input): void {
  const { keys } = input.devices;
  /** A tap is as long as the keyboard says, even if the page hears of it late. */
  const change = (event: KeyboardEvent, make: () => void) => {
    input.ticked.emit(event.timeStamp);
    make();
    input.ticked.emit(event.timeStamp);
  };
  const take = (event: KeyboardEvent): boolean => {
    const press = { device: "keyboard", input: keyName(event) } as const;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (input.catcher) {
      if (!event.repeat) input.catcher(press);
      return true;
    }
    if (input.screen !== "simulation") {
      if (isIn(event, TAKES_TEXT) && press.input !== "Esc") return false;
      const mayRepeat = event.code.startsWith("Arrow");
      return (mayRepeat || !event.repeat) && input.pressScreen(press);
    }
    if (isTyped(event) || input.seatActionsOf(press).length === 0) return false;
    if (!event.repeat) input.pressSeat(press);
    change(event, () => keys.set(event.code, press.input));
    return true;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!take(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("keydown", onKeyDown, { capture: true });
  addEventListener("keyup", (event) => change(event, () => keys.delete(event.code)), {
    capture: true,
  });
}

function listenToMouse(input: Input): void {
  const { mouse, pressed } = input.devices;
  const viewOf = ({ target }: Event) =>
    input.isMouseStick && input.screen === "simulation" && target instanceof Element
      ? target.closest(".globe")
      : null;
  const options = { capture: true, passive: false };
  const hear = <Type extends keyof WindowEventMap>(
    type: Type,
    heard: (event: WindowEventMap[Type]) => void,
  ) => addEventListener(type, heard, options);
  /** Keeps it from the camera, if the seat has a use for it. */
  const press = (event: Event, name: string | undefined) => {
    if (!name || !viewOf(event)) return false;
    if (input.seatActionsOf({ device: "mouse", input: name }).length === 0) return false;
    event.preventDefault();
    event.stopImmediatePropagation();
    pressed.emit({ device: "mouse", input: name });
    mouse.set(name, 1);
    input.ticked.emit(event.timeStamp);
    return true;
  };
  hear("pointermove", (event) => {
    const box = viewOf(event)?.getBoundingClientRect();
    const isLooking = event.buttons !== 0 && !MOUSE_BUTTONS.some((name) => mouse.get(name));
    if (!box || isLooking) return;
    const reach = MOUSE_REACH * Math.min(box.width, box.height);
    mouse.set("x", (event.clientX - box.left - box.width / 2) / reach);
    mouse.set("y", (event.clientY - box.top - box.height / 2) / reach);
    if (MOUSE_BUTTONS.some((name) => mouse.get(name))) event.stopImmediatePropagation();
  });
  hear("pointerdown", (event) => press(event, MOUSE_BUTTONS[event.button]));
  hear("pointerup", () => {
    for (const name of MOUSE_BUTTONS) mouse.delete(name);
  });
  let stopWheel: ReturnType<typeof setTimeout> | undefined;
  hear("wheel", (event) => {
    const [way, other] = event.deltaY < 0 ? ["wheel-up", "wheel-down"] : ["wheel-down", "wheel-up"];
    if (!press(event, way)) return;
    mouse.delete(other);
    clearTimeout(stopWheel);
    stopWheel = setTimeout(() => mouse.delete(way), WHEEL_MS);
  });
}
