import type { Dashboard } from "../../src/cockpit/protocol";
import type { PadState } from "../../src/input/devices";
import { Input } from "../../src/input/input";
import { type Context, type Device, type InputMap, plain } from "../../src/input/maps";
import { assertNear } from "./fixtures";

export const near = (found: number | undefined, expected: number, tolerance = 1e-9) =>
  assertNear(found, expected, tolerance);

export const DASHBOARD: Dashboard = {
  vehicle: "aeroplane",
  can_be_controlled: true,
  is_controlled: true,
  controls: {
    pitch: 0,
    roll: 0,
    yaw: 0,
    trim: 0,
    throttle: 0.4,
    brake: 0,
    flaps: 0,
    gear: true,
    fire: false,
  },
  speed: 200,
  altitude: 1000,
  height: 900,
  climb: 0,
  fuel: 1,
  flight: null,
  stores: 0,
  rounds: [],
  target: null,
  warnings: [],
};

export const pad = (mapping: PadState["mapping"], axes: number[]): PadState => ({
  id: "Pad",
  index: 0,
  mapping,
  axes,
  buttons: [],
});

function mapOf(context: Context, rows: [Device, string, string?][]): InputMap {
  return {
    context,
    file: null,
    faults: [],
    backup: null,
    actions: rows.map(([, name]) => ({ name, title: name, is_axis: false })),
    ramps: { stick: 1, centre: 0.25, lever: 2 },
    bound: rows.map(([device, action, input]) => ({
      device,
      action,
      bindings: input ? [{ ...plain(input), invert: action === "throttle" }] : [],
    })),
  };
}

export function seatedInput(): Input {
  const input = new Input();
  input.maps.all = [
    mapOf("aircraft", [
      ["keyboard", "pitch-up", "Down"],
      ["keyboard", "throttle-up", "W"],
      ["keyboard", "gear", "G"],
      ["keyboard", "fire"],
      ["gamepad", "pitch", "left-y"],
      ["joystick", "yaw", "axis 2"],
      ["joystick", "throttle", "axis 3"],
    ]),
    mapOf("screen", [
      ["keyboard", "menu", "Esc"],
      ["keyboard", "back", "Esc"],
      ["keyboard", "down", "Down"],
    ]),
  ];
  input.setSeat("aircraft");
  return input;
}
