import { Signal } from "../signal";
import { type Binding, type Device, isFor, wholeOf } from "./maps";
import { GAMEPAD_AXES, GAMEPAD_BUTTONS } from "./names";

/** Two thresholds, so that a trembling stick presses once. */
const PRESSED = 0.6;
const RELEASED = 0.35;

export interface Press {
  device: Device;
  input: string;
  pad?: Pad;
}

export type PadState = Pick<Gamepad, "id" | "index" | "mapping" | "axes"> & {
  buttons: readonly Pick<GamepadButton, "value" | "pressed">[];
};

/** A connected gamepad or joystick. */
export class Pad {
  readonly name: string;
  readonly device: "gamepad" | "joystick";
  readonly axes = new Map<string, number>();
  readonly buttons = new Map<string, number>();
  /** An axis that has never been near its centre may be a throttle, and must not steer. */
  private readonly centred = new Set<string>();
  private readonly down = new Set<string>();
  private readonly ignored = new Set<string>();

  constructor({ id, mapping }: PadState) {
    this.name = id;
    this.device = mapping === "standard" ? "gamepad" : "joystick";
  }

  /** Gives the buttons and halves of axes that are newly pressed. */
  update({ axes, buttons }: PadState): string[] {
    const isStandard = this.device === "gamepad";
    axes.forEach((value, index) => {
      const name = isStandard ? GAMEPAD_AXES[index] : `axis ${index}`;
      if (!name) return;
      // A hat that is reported as an axis rests beyond 1.
      this.axes.set(name, Math.abs(value) <= 1.01 ? value : 0);
      if (isStandard || Math.abs(this.axes.get(name) ?? 0) < RELEASED) this.centred.add(name);
    });
    buttons.forEach(({ value, pressed }, index) => {
      const name = isStandard ? GAMEPAD_BUTTONS[index] : `button ${index}`;
      if (name) this.buttons.set(name, value || Number(pressed));
    });
    const halves = [...this.axes.keys()].flatMap((axis) => [`${axis}-`, `${axis}+`]);
    return [...this.buttons.keys(), ...halves].filter((input) => {
      const value = this.travel(input);
      if (value < RELEASED) {
        this.down.delete(input);
        this.ignored.delete(input);
      }
      return value > PRESSED && !this.down.has(input) && this.down.add(input);
    });
  }

  /** A button that chose "Resume" must not also fire. */
  ignoreHeld(): void {
    for (const input of this.down) if (this.buttons.has(input)) this.ignored.add(input);
  }

  value(input: string): number {
    return this.ignored.has(input) ? 0 : this.travel(input);
  }

  private travel(input: string): number {
    const axis = wholeOf(input);
    const position = this.centred.has(axis) ? (this.axes.get(axis) ?? 0) : 0;
    return this.buttons.get(input) ?? partOf(input, position);
  }
}

function partOf(input: string, position: number): number {
  if (input === wholeOf(input)) return position;
  return Math.max(input.endsWith("-") ? -position : position, 0);
}

/** How every key, button and axis stands. It is told, and touches no browser. */
export class Devices {
  readonly pressed = new Signal<Press>();
  readonly plugged = new Signal<Pad>();
  readonly unplugged = new Signal<Pad>();
  /** Names by the key's place, since a name can change with Shift while it is held. */
  readonly keys = new Map<string, string>();
  /** The pointer as `x` and `y`, and the buttons and the wheel, while the mouse is a stick. */
  readonly mouse = new Map<string, number>();
  private readonly byIndex = new Map<number, Pad>();

  get pads(): Pad[] {
    return [...this.byIndex.values()];
  }

  poll(states: readonly (PadState | null)[]): void {
    for (const [index, pad] of this.byIndex) {
      if (states.some((state) => state?.index === index && state.id === pad.name)) continue;
      this.byIndex.delete(index);
      this.unplugged.emit(pad);
    }
    for (const state of states) {
      if (!state) continue;
      const known = this.byIndex.get(state.index);
      const pad = known ?? new Pad(state);
      this.byIndex.set(state.index, pad);
      const presses = pad.update(state);
      if (known) for (const input of presses) this.pressed.emit({ device: pad.device, input, pad });
      else this.plugged.emit(pad);
    }
  }

  letGo(): void {
    this.keys.clear();
    this.mouse.clear();
    for (const pad of this.pads) pad.ignoreHeld();
  }

  padsFor(device: Device, binding: Binding): Pad[] {
    return this.pads.filter((pad) => pad.device === device && isFor(binding, pad.name));
  }

  /** Before shaping. Of several pads, the one that is pushed furthest counts. */
  raw(device: Device, binding: Binding): number {
    const { input } = binding;
    if (device === "keyboard") return Number([...this.keys.values()].includes(input));
    if (device === "mouse") return partOf(input, this.mouse.get(wholeOf(input)) ?? 0);
    return furthest(this.padsFor(device, binding).map((pad) => pad.value(input)));
  }

  /** A lever's axis, or nothing if no device has it. */
  position(device: Device, binding: Binding): number | undefined {
    if (device === "mouse") return this.mouse.get(binding.input);
    const positions = this.padsFor(device, binding).map((pad) => pad.axes.get(binding.input));
    return positions.find((position) => position !== undefined);
  }
}

export const furthest = (values: number[]) =>
  values.reduce((most, value) => (Math.abs(value) > Math.abs(most) ? value : most), 0);
