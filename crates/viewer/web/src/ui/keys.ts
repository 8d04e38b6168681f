import type { Session } from "../session";
import { SEARCH_ID } from "./object-list";

const PAN_PIXELS = 80;
const PANS: Record<string, [right: number, down: number]> = {
  "←": [PAN_PIXELS, 0],
  "↑": [0, PAN_PIXELS],
  "↓": [0, -PAN_PIXELS],
  "→": [-PAN_PIXELS, 0],
};
const TAKES_KEYS = "input:not([type=checkbox], [type=radio]), textarea, select";

export function attachKeys(session: Session): void {
  const { network, shortcuts } = session;
  const view = () => session.activePane.view;
  const toggle = (visualType: string) => () => session.activePane.mode.toggle(visualType);
  const groups: Record<string, [keys: string[], does: string, run: (key: string) => unknown][]> = {
    Clock: [
      [["Space"], "Pause or resume", () => session.togglePause()],
      [["."], "Step one frame", () => session.command({ command: "step" })],
    ],
    View: [
      [Object.keys(PANS), "Pan", (key) => view().pan(...(PANS[key] ?? [0, 0]))],
      [["+", "-"], "Zoom", (key) => view().zoom(key === "+" ? 2 : 0.5)],
      [["F"], "Fit all objects", () => view().fitAll()],
      [
        ["C"],
        "Centre on the selection",
        () => session.selected && view().centreOn(session.selected),
      ],
    ],
    Show: [
      [["L"], "Labels", toggle("label")],
      [["V"], "Vectors", toggle("velocity-vector")],
      [["T"], "Tracks", toggle("track-history")],
    ],
    Panels: [
      [["/"], "Search", () => document.getElementById(SEARCH_ID)?.focus()],
      [["N"], "Network", () => network.showPanel(!network.isPanelOpen)],
      [
        ["Esc"],
        "Close, or clear the selection",
        () => (network.isPanelOpen ? network.showPanel(false) : session.select(undefined)),
      ],
    ],
  };
  for (const [group, rows] of Object.entries(groups)) {
    for (const [keys, does, run] of rows) shortcuts.add({ keys, group, does, run });
  }

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || (target instanceof Element && target.matches(TAKES_KEYS))) return;
    // Space and Enter press whichever control has the focus.
    if ((key === " " || key === "Enter") && target !== document.body) return;
    if (shortcuts.press(event)) event.preventDefault();
  });

  // A control clicked with the mouse gives up the focus, so that Space goes on meaning "pause".
  addEventListener("click", ({ detail, target }) => {
    if (detail === 0 || !(target instanceof Element)) return;
    target.closest<HTMLElement>("button, summary")?.blur();
  });
}
