import type { Session } from "../session";
import { SEARCH_ID } from "./object-list";

const PAN_PIXELS = 80;

export function attachKeys(session: Session): void {
  const { map, network } = session;
  const actions: Record<string, () => void> = {
    " ": () => session.togglePause(),
    ".": () => session.command({ command: "step" }),
    "+": () => map.view.zoom(2),
    "=": () => map.view.zoom(2),
    "-": () => map.view.zoom(0.5),
    arrowleft: () => map.view.pan(PAN_PIXELS, 0),
    arrowright: () => map.view.pan(-PAN_PIXELS, 0),
    arrowup: () => map.view.pan(0, PAN_PIXELS),
    arrowdown: () => map.view.pan(0, -PAN_PIXELS),
    f: () => map.fitAll(),
    c: () => session.selected && map.centreOn(session.selected),
    l: () => map.mode.toggle("label"),
    v: () => map.mode.toggle("velocity-vector"),
    t: () => map.mode.toggle("track-history"),
    n: () => network.showPanel(!network.isPanelOpen),
    "/": () => document.getElementById(SEARCH_ID)?.focus(),
    escape: () => (network.isPanelOpen ? network.showPanel(false) : session.select(undefined)),
  };

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLInputElement)
      return;
    // Space presses whichever control has the focus.
    if (key === " " && target !== document.body) return;
    const action = actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });

  // A control clicked with the mouse gives up the focus, so that Space goes on meaning "pause".
  addEventListener("click", ({ detail, target }) => {
    if (detail === 0 || !(target instanceof Element)) return;
    target.closest<HTMLElement>("button, summary")?.blur();
  });
}
