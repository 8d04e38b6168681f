// The names of keys, buttons and axes: in the maps, and for people.

import type { Device } from "./maps";

/** In the order of the standard mapping. */
export const GAMEPAD_BUTTONS = [
  ..."A B X Y LB RB LT RT Back Start".split(" "),
  ..."left-stick right-stick pad-up pad-down pad-left pad-right".split(" "),
];
export const GAMEPAD_AXES = ["left-x", "left-y", "right-x", "right-y"];
export const MOUSE_BUTTONS = ["left-button", "middle-button", "right-button"];

const CODES = new Map(
  Object.entries({
    Escape: "Esc",
    ShiftLeft: "Shift",
    ShiftRight: "Shift",
    Backquote: "`",
    Minus: "-",
    Equal: "=",
    BracketLeft: "[",
    BracketRight: "]",
    Backslash: "\\",
    Semicolon: ";",
    Quote: "'",
    Comma: ",",
    Period: ".",
    Slash: "/",
  }),
);

/** A Latin letter is named as it is printed, and any other key by its place on a US keyboard. */
export function keyName({ key, code }: Pick<KeyboardEvent, "key" | "code">): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  return CODES.get(code) ?? code.replace(/^(Key|Digit|Arrow)/, "");
}

const ARROWS = new Map(Object.entries({ Up: "↑", Down: "↓", Left: "←", Right: "→" }));
const WAYS = new Map(
  Object.entries({ "x-": "left", "x+": "right", "y-": "forward", "y+": "back" }),
);
/** Every stick has these two first. */
const JOYSTICK_AXES = new Map(Object.entries({ "axis 0": "x", "axis 1": "y" }));

export function labelOfInput(device: Device, input: string): string {
  if (device === "keyboard") return ARROWS.get(input) ?? input;
  const [, whole = input, sign = ""] = /^(.+)([+-])$/.exec(input) ?? [];
  const [, side, letter] =
    /^(?:(left|right)-)?([xy])$/.exec(JOYSTICK_AXES.get(whole) ?? whole) ?? [];
  if (!letter)
    return `${whole
      .replace("pad-", "D-pad ")
      .replace(/-(?=stick|button|up|down)/, " ")
      .replace(/stick$/, "stick click")}${sign}`;
  const thing = device === "mouse" ? "mouse" : side ? `${side} stick` : "stick";
  return `${thing} ${WAYS.get(letter + sign) ?? (letter === "x" ? "↔" : "↕")}`;
}
