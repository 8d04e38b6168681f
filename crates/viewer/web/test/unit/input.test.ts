import assert from "node:assert/strict";
import { test } from "node:test";
import { Hands } from "../../src/cockpit/hands";
import { piecesOf } from "../../src/cockpit/prompt-text";
import { helpRows } from "../../src/input/help-rows";
import { plain } from "../../src/input/maps";
import { keyName } from "../../src/input/names";
import { ease, shapeAxis, shapeLever } from "../../src/input/shaping";
import { Shortcuts } from "../../src/shortcuts";
import { DASHBOARD, near, pad, seatedInput } from "./cockpit-fixtures";

test("an axis leaves its dead zone with no jump, bends by its curve, and reaches the stop", () => {
  const shape = { dead_zone: 0.2, curve: 0.5, invert: false };
  assert.deepEqual(
    [0, 0.2, -0.2, 1, -1, 1.5].map((raw) => shapeAxis(raw, shape)),
    [0, 0, 0, 1, -1, 1],
  );
  near(shapeAxis(0.2008, shape), 0.0005, 1e-8);
  near(shapeAxis(0.6, shape), 0.5 * 0.5 + 0.5 * 0.125);
  near(shapeAxis(0.6, { ...shape, invert: true }), -0.3125);
  const lever = { dead_zone: 0.1, curve: 0, invert: true };
  for (const [raw, share] of [
    [0.92, 0],
    [0, 0.5],
    [-0.45, 0.75],
    [-0.92, 1],
  ] as const)
    near(shapeLever(raw, lever), share);
});

test("a key eases the stick out and back, whatever the length of the steps", () => {
  const ramps = { stick: 1, centre: 0.25 };
  near(ease(0, 1, 0.3, ramps), 0.3);
  near(ease(0.8, 0, 0.1, ramps), 0.4);
  near(ease(0.8, -1, 0.5, ramps), -0.3);
  near(
    Array.from({ length: 50 }).reduce((at: number) => ease(at, -1, 0.01, ramps), 0.8),
    -0.3,
  );
  assert.equal(ease(0.5, -1, 0, { stick: 0, centre: 0 }), -1);
});

test("keys are named as printed, or else by their place", () => {
  const presses = [
    ["a", "KeyQ"],
    ["ф", "KeyA"],
    ["&", "Digit1"],
    ["{", "BracketLeft"],
    ["ArrowUp", "ArrowUp"],
  ] as const;
  assert.deepEqual(
    presses.map(([key, code]) => keyName({ key, code })),
    ["A", "A", "1", "[", "Up"],
  );
});

test("hands send only what changes, and levers start where the autopilot left them", () => {
  const input = seatedInput();
  const hands = new Hands(input, DASHBOARD);
  assert.equal(hands.advance(1, DASHBOARD), undefined);
  input.devices.keys.set("KeyW", "W").set("ArrowDown", "Down");
  assert.deepEqual(hands.advance(0.5, DASHBOARD), { pitch: 0.35, throttle: 0.65 });
  hands.press("gear", DASHBOARD);
  input.setScreen("menu");
  assert.deepEqual(hands.advance(0.5, DASHBOARD), { pitch: 0, gear: false });
  assert.equal(hands.advance(0.5, DASHBOARD), undefined);
});

test("an unknown joystick's resting lever neither steers nor moves the throttle", () => {
  const input = seatedInput();
  const hands = new Hands(input, DASHBOARD);
  const after = (...axes: number[]) => {
    input.devices.poll([pad("", axes)]);
    return hands.advance(0.1, DASHBOARD);
  };
  assert.equal(after(0, 0, -1, 1), undefined);
  assert.deepEqual(after(0, 0, 0, 0.5), { throttle: 0.25 });
  assert.deepEqual(after(0, 0, -1, 0.5), { yaw: -1 });
});

test("prompts name the pad in use, and only its loss is a lost stick", () => {
  const input = seatedInput();
  let losses = 0;
  input.stickLost.listen(() => losses++);
  const read = () =>
    piecesOf("{Pitch_Up}, {gear}, {fire} {x} <b>", (action) => input.labelOf(action))
      .map((piece) => ("key" in piece ? `[${piece.key}]` : piece.text))
      .join("");
  assert.equal(read(), "[↓], [G], [fire (not bound)] {x} <b>");
  input.devices.poll([pad("standard", [0, 0])]);
  assert.match(read(), /^\[left stick back\], \[G\]/);
  input.devices.poll([null]);
  assert.equal(losses, 1);

  input.devices.poll([pad("standard", [0, 0])]);
  input.pressSeat({ device: "keyboard", input: "Down" });
  input.devices.poll([]);
  assert.equal(losses, 1);
});

test("only the active screen hears a press, and conflicts are those that could meet", () => {
  const input = seatedInput();
  const heard: string[] = [];
  input.onAction((action) => heard.push(action));
  input.seatAction.listen((action) => heard.push(action));
  for (const screen of ["simulation", "menu"] as const) {
    input.setScreen(screen);
    for (const key of ["Down", "Esc"])
      input.devices.pressed.emit({ device: "keyboard", input: key });
  }
  assert.deepEqual(heard, ["pitch-up", "menu", "down", "back"]);
  const conflicts = (key: string) =>
    input.maps.conflicts("aircraft", "keyboard", "gear", plain(key));
  assert.deepEqual(["G", "Down", "Esc"].map(conflicts), [[], ["pitch-up"], ["menu"]]);
  assert.deepEqual(input.maps.conflicts("aircraft", "gamepad", "gear", plain("left-y-")), [
    "pitch",
  ]);
});

test("the help leaves out shortcuts whose keys the seat has", () => {
  const [input, shortcuts] = [seatedInput(), new Shortcuts()];
  shortcuts.add({ keys: ["G", "Shift+G", "C"], group: "View", does: "Camera", run() {} });
  const keysOf = (title: string) =>
    helpRows(input, shortcuts).find(({ does }) => does === title)?.keys;
  assert.deepEqual([keysOf("gear"), keysOf("Camera")], [["G"], ["C"]]);
  input.setSeat(undefined);
  assert.deepEqual([keysOf("gear"), keysOf("Camera")], [undefined, ["G", "Shift+G", "C"]]);
});
