import { Signal } from "../signal";
import { Devices, furthest, type Pad, type Press } from "./devices";
import { type Context, DEVICES, type Device, EVERYWHERE, Maps } from "./maps";
import { labelOfInput } from "./names";
import { shapeAxis, shapeLever } from "./shaping";

export type Screen = "logo" | "menu" | "simulation";
export type SeatContext = Exclude<Context, "screen">;
export type ScreenAction =
  "menu" | "take-over" | "mute" | "up" | "down" | "left" | "right" | "choose" | "back";

/** The axis that does each of these, and the way that it is pushed. */
const HALVES = new Map<string, [axis: string, sign: number]>(
  Object.entries({
    "pitch-up": ["pitch", 1],
    "pitch-down": ["pitch", -1],
    "roll-left": ["roll", -1],
    "roll-right": ["roll", 1],
    "yaw-left": ["yaw", -1],
    "yaw-right": ["yaw", 1],
    "steer-left": ["steer", -1],
    "steer-right": ["steer", 1],
    "throttle-up": ["throttle", 1],
    "throttle-down": ["throttle", -1],
    "look-left": ["look-across", -1],
    "look-right": ["look-across", 1],
  }),
);
const STEERS = /^(pitch|roll|steer)/;

/** Turns presses into the actions of whichever screen is active, and of the seat. */
export class Input {
  readonly maps = new Maps();
  readonly devices = new Devices();
  /** The screen, the seat, the maps or the devices in use. */
  readonly changed = new Signal();
  /** A press of one of the seat's actions. */
  readonly seatAction = new Signal<string>();
  /** Gives the time in milliseconds: often, and before and after each key. */
  readonly ticked = new Signal<number>();
  /** A pad that was in use is gone. */
  readonly stickLost = new Signal();
  screen: Screen = "simulation";
  seat: SeatContext | undefined;
  isMouseStick = false;
  /** While there is one, it gets every press, and nothing else does. */
  catcher: ((press: Press) => void) | undefined;
  /** Those that were connected or touched since keys last steered. */
  private readonly inUse = new Set<Pad>();
  private readonly listeners: ((action: ScreenAction) => unknown)[] = [];

  constructor() {
    const { devices, maps } = this;
    maps.changed.listen(() => this.changed.emit());
    devices.plugged.listen((pad) => this.use(pad));
    devices.unplugged.listen((pad) => {
      if (this.inUse.delete(pad)) this.stickLost.emit();
      this.changed.emit();
    });
    devices.pressed.listen((press) => {
      if (press.pad) this.use(press.pad);
      if (this.catcher) this.catcher(press);
      else if (!this.pressSeat(press)) this.pressScreen(press);
    });
  }

  /** The seat and the viewer's own keys hear nothing unless it is the simulation. */
  setScreen(screen: Screen): void {
    if (screen === this.screen) return;
    this.screen = screen;
    this.devices.letGo();
    this.changed.emit();
  }

  setSeat(seat: SeatContext | undefined): void {
    if (seat === this.seat) return;
    this.seat = seat;
    this.useMouseStick(false);
  }

  useMouseStick(isOn: boolean): void {
    this.isMouseStick = isOn;
    this.devices.mouse.clear();
    this.changed.emit();
  }

  /**
   * In the simulation it hears `menu`, `take-over` and `mute`, and on other screens all but the first
   * two. The latest listener is asked first, and returns false to leave the action to an earlier
   * one, or the key to the browser. Gives a function that removes it.
   */
  onAction(listener: (action: ScreenAction) => unknown): () => void {
    this.listeners.unshift(listener);
    return () => {
      if (this.listeners.includes(listener))
        this.listeners.splice(this.listeners.indexOf(listener), 1);
    };
  }

  /** Those of the seat, if it is heard now. */
  seatActionsOf({ device, input, pad }: Press): string[] {
    if (!this.seat || this.screen !== "simulation") return [];
    return this.maps.actionsOf(this.seat, device, input, pad?.name);
  }

  /** Says whether the seat took it. */
  pressSeat(press: Press): boolean {
    const actions = this.seatActionsOf(press);
    if (!press.pad && this.inUse.size > 0 && actions.some((action) => STEERS.test(action))) {
      this.inUse.clear();
      this.changed.emit();
    }
    for (const action of actions) this.seatAction.emit(action);
    return actions.length > 0;
  }

  /** Says whether a listener took it. */
  pressScreen({ device, input, pad }: Press): boolean {
    const isHeard = (action: string) =>
      action === "mute" || EVERYWHERE.includes(action) === (this.screen === "simulation");
    const actions = this.maps.actionsOf("screen", device, input, pad?.name).filter(isHeard);
    return actions.some((action) =>
      [...this.listeners].some((listener) => listener(action as ScreenAction) !== false),
    );
  }

  /** How far one of the seat's actions is pushed: an axis from -1 to 1, and a button from 0 to 1. */
  read(action: string): number {
    const { seat, devices } = this;
    if (!seat || this.screen !== "simulation") return 0;
    const values = DEVICES.flatMap((device) =>
      this.maps.bindings(seat, device, action).map((binding) => {
        for (const pad of devices.padsFor(device, binding)) {
          if (shapeAxis(pad.value(binding.input), binding) !== 0) this.use(pad);
        }
        return shapeAxis(devices.raw(device, binding), binding);
      }),
    );
    return furthest(values);
  }

  /** Where the first connected lever for an action stands, from 0 to 1. */
  readLever(action: string): number | undefined {
    for (const device of DEVICES) {
      for (const binding of this.seat ? this.maps.bindings(this.seat, device, action) : []) {
        const position = this.devices.position(device, binding);
        if (position !== undefined) return shapeLever(position, binding);
      }
    }
    return undefined;
  }

  /** What to press for an action, on the device in use if it has anything. Nothing if it is no action. */
  labelOf(action: string): string | undefined {
    const contexts: Context[] = [this.seat ?? "aircraft", "screen", "aircraft", "vehicle"];
    const has = (context: Context, wanted: string) =>
      this.maps.of(context)?.actions.some(({ name }) => name === wanted);
    const steering = action.replace(/^(roll|yaw)/, "steer");
    const name = this.seat === "vehicle" ? steering : action;
    const context = contexts.find((each) => has(each, name));
    if (!context) return undefined;
    const devices: Device[] = [
      ...[...this.inUse].map((pad) => pad.device),
      ...(this.isMouseStick ? (["mouse"] as const) : []),
      "keyboard",
      ...this.devices.pads.map((pad) => pad.device),
    ];
    const labels = devices.flatMap((device) => this.labelsOn(context, device, name));
    return labels[0] ?? `${action} (not bound)`;
  }

  labelsOn(context: Context, device: Device, action: string): string[] {
    const own = this.maps.bindings(context, device, action);
    const [axis = "", sign = 1] = HALVES.get(action) ?? [];
    const halves = this.maps.bindings(context, device, axis).map(({ input, invert }) => {
      if (axis === "throttle") return `throttle lever ${sign > 0 ? "forward" : "back"}`;
      return labelOfInput(device, input + (sign > 0 === invert ? "-" : "+"));
    });
    return [...own.map(({ input }) => labelOfInput(device, input)), ...halves];
  }

  private use(pad: Pad): void {
    if (this.inUse.has(pad)) return;
    this.inUse.add(pad);
    this.changed.emit();
  }
}
