// A run that this tab opens waits for its first picture, so that nobody misses its start.

import type { Command } from "../editing/api";

/** In the tab's storage, since the page may be loaded afresh meanwhile. */
const KEY = "theatrum.holds-clock";

/** Makes a `load` start paused, unless it says itself how to start or runs nothing. */
export function holdClock(command: Command): Command {
  if (command.command !== "load") return command;
  const says = (key: string) => Object.keys(command).some((own) => own.toLowerCase() === key);
  const isEdit = Object.entries(command).some((pair) => pair.join().toLowerCase() === "mode,edit");
  try {
    sessionStorage.removeItem(KEY);
    if (isEdit || says("paused")) return command;
    sessionStorage.setItem(KEY, "true");
    return { ...command, paused: true };
  } catch {
    return command;
  }
}

/** Says whether this tab held the clock, and forgets it. */
export function releaseClock(): boolean {
  try {
    const isHeld = sessionStorage.getItem(KEY) !== null;
    sessionStorage.removeItem(KEY);
    return isHeld;
  } catch {
    return false;
  }
}
