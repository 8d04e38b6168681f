import type { Shortcuts } from "../shortcuts";
import type { Input } from "./input";
import { type Context, EVERYWHERE } from "./maps";
import { labelOfInput } from "./names";

export interface HelpRow {
  group: string;
  does: string;
  keys: string[];
}

/** Every key that does something now: those of the input maps, and the shortcuts that they leave. */
export function helpRows(input: Input, shortcuts: Shortcuts): HelpRow[] {
  const { maps, devices, seat } = input;
  const shown = new Set(["keyboard" as const, ...devices.pads.map((pad) => pad.device)]);
  const mapped = (context: Context, group: string) =>
    (maps.of(context)?.actions ?? [])
      .filter(({ name }) => context !== "screen" || EVERYWHERE.includes(name))
      .map(({ name, title }) => ({
        group,
        does: title,
        keys: [...shown].flatMap((device) =>
          maps
            .bindings(context, device, name)
            .map((binding) => labelOfInput(device, binding.input)),
        ),
        taken: maps
          .bindings(context, "keyboard", name)
          .map((it) => labelOfInput("keyboard", it.input)),
      }));
  const own = [...(seat ? mapped(seat, "In the seat") : []), ...mapped("screen", "Anywhere")];
  // Esc closes what is open first, and then opens the menu.
  const taken = own.flatMap((row) => row.taken).filter((key) => key !== "Esc");
  const isFree = (key: string) => !taken.includes(unshifted(key)) && !shortcuts.isOff(key);
  // Two panes may each add the same shortcut.
  const others = new Map(shortcuts.all.map((each) => [`${each.group} ${each.does}`, each]));
  const left = [...others.values()].map((row) => ({ ...row, keys: row.keys.filter(isFree) }));
  return [...own, ...left].filter(({ keys }) => keys.length > 0);
}

const SHIFTED = new Map(
  Object.entries({ "{": "[", "}": "]", "<": ",", ">": ".", "?": "/", "+": "=" }),
);

/** A map has a key with Shift as well as without. */
const unshifted = (key: string) => SHIFTED.get(key) ?? key.replace(/^Shift\+/, "");
