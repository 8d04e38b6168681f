import { Signal } from "../signal";
import { request } from "../stream/api";

export type Context = "aircraft" | "vehicle" | "screen";
export const DEVICES = ["keyboard", "mouse", "gamepad", "joystick"] as const;
export type Device = (typeof DEVICES)[number];

export interface Binding {
  input: string;
  dead_zone: number;
  curve: number;
  invert: boolean;
  /** Part of the name of the only device that it is for. */
  only?: string;
}

export interface Action {
  name: string;
  title: string;
  is_axis: boolean;
}

/** As the server gives it. */
export interface InputMap {
  context: Context;
  file: string | null;
  faults: { file: string; line: number | null; error: string; remedy: string; report: string }[];
  backup: string | null;
  actions: Action[];
  /** Seconds: out to the stop, back to the centre, and from idle to full throttle. */
  ramps: { stick: number; centre: number; lever: number };
  bound: { device: Device; action: string; bindings: Binding[] }[];
}

/** The screen map's actions that also work in a seat. The others work only in menus. */
export const EVERYWHERE = ["menu", "take-over", "mute"];

export const plain = (input: string): Binding => ({ input, dead_zone: 0, curve: 0, invert: false });

/** The axis that an input is, or is half of. A button is itself. */
export const wholeOf = (input: string) => (input.length > 1 ? input.replace(/[+-]$/, "") : input);

export const isFor = ({ only }: Binding, name: string) =>
  !only || name.toLowerCase().includes(only.toLowerCase());

/** The input maps that are in use. The server keeps their files. */
export class Maps {
  readonly changed = new Signal();
  all: InputMap[] = [];

  of(context: Context): InputMap | undefined {
    return this.all.find((map) => map.context === context);
  }

  bindings(context: Context, device: Device, action: string): Binding[] {
    const bound = this.of(context)?.bound ?? [];
    return bound.find((each) => each.device === device && each.action === action)?.bindings ?? [];
  }

  /** Those that a press of this input does, on a device with this name. */
  actionsOf(context: Context, device: Device, input: string, name = ""): string[] {
    return (this.of(context)?.bound ?? [])
      .filter((each) => each.device === device)
      .filter(({ bindings }) => bindings.some((one) => one.input === input && isFor(one, name)))
      .map(({ action }) => action);
  }

  /** The titles of the other actions that this binding would do at the same time. */
  conflicts(context: Context, device: Device, action: string, binding: Binding): string[] {
    const meets = (map: InputMap, other: string) => {
      if (map.context === context && context !== "screen") return true;
      if (map.context === context)
        return EVERYWHERE.includes(other) === EVERYWHERE.includes(action);
      if (context === "screen") return EVERYWHERE.includes(action);
      return map.context === "screen" && EVERYWHERE.includes(other);
    };
    const overlaps = ({ input, only }: Binding) =>
      (!only || !binding.only || only === binding.only) &&
      (input === binding.input ||
        wholeOf(input) === binding.input ||
        input === wholeOf(binding.input));
    const titles = this.all.flatMap((map) =>
      map.bound
        .filter((each) => each.device === device && each.action !== action)
        .filter((each) => meets(map, each.action) && each.bindings.some(overlaps))
        .map((each) => map.actions.find(({ name }) => name === each.action)?.title ?? each.action),
    );
    return [...new Set(titles)];
  }

  async load(): Promise<void> {
    this.all = await (await request("input")).json();
    this.changed.emit();
  }

  bind(context: Context, device: Device, action: string, bindings: Binding[]): Promise<void> {
    const body = JSON.stringify(bindings);
    const headers = { "Content-Type": "application/json" };
    return this.change(`input/${context}/${device}/${action}`, { method: "PUT", headers, body });
  }

  reset(context: Context): Promise<void> {
    return this.change(`input/${context}`, { method: "DELETE" });
  }

  private async change(route: string, options: RequestInit): Promise<void> {
    const changed: InputMap = await (await request(route, options)).json();
    this.all = this.all.map((map) => (map.context === changed.context ? changed : map));
    this.changed.emit();
  }
}
