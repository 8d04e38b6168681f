import { input } from "../input";
import { isTyped } from "../input/listening";
import { keyName } from "../input/names";
import type { Session } from "../session";
import { FORCES } from "../state/knowledge";
import { SEARCH_ID } from "./object-list";

const PAN_PIXELS = 80;
const PANS: Record<string, [right: number, down: number]> = {
  "←": [PAN_PIXELS, 0],
  "↑": [0, PAN_PIXELS],
  "↓": [0, -PAN_PIXELS],
  "→": [-PAN_PIXELS, 0],
};

export const VISUAL_TYPE_KEYS = new Map([
  ["label", "L"],
  ["velocity-vector", "V"],
  ["track-history", "T"],
  ["emitter-volume", "B"],
  ["range-ring", "R"],
]);

export function attachKeys(session: Session): void {
  const { network, shortcuts, knowledge, library } = session;
  const view = () => session.activePane.view;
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
    Tools: [
      [["M"], "Ruler", () => session.activePane.tools.toggle("ruler")],
      [["O"], "Line of sight", () => session.activePane.tools.toggle("sight")],
      [
        ["K"],
        "Ground truth, or what a force knows",
        () => knowledge.choose(FORCES[FORCES.indexOf(knowledge.force ?? "") + 1]),
      ],
      [["U"], "Collapse or expand the selected unit", () => toggleUnit(session)],
    ],
    Show: [...VISUAL_TYPE_KEYS].map(([type, key]) => [
      [key],
      library.builtIn.visualTypes[type]?.title ?? type,
      () => session.activePane.mode.toggle(type),
    ]),
    Panels: [
      [
        ["1", "2", "3"],
        "Map, 3D, 3D symbols",
        (key) =>
          session.useMode(
            session.activePane,
            Object.keys(library.visuals.modes)[Number(key) - 1] ?? "map",
          ),
      ],
      [["\\"], "One view or two", () => session.layout.toggleSplit(library.visuals.modes)],
      [["/"], "Search", () => focusSearch(session)],
      [["N"], "Network", () => network.showPanel(!network.isPanelOpen)],
      [["Esc"], "Close, or clear the selection", () => backOut(session)],
    ],
  };
  for (const [group, rows] of Object.entries(groups)) {
    for (const [keys, does, run] of rows) shortcuts.add({ keys, group, does, run });
  }

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || input.screen !== "simulation" || isTyped(event)) return;
    // Space and Enter press whichever control has the focus.
    if ((key === " " || key === "Enter") && target !== document.body) return;
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    const toScreen = () =>
      isPlain && input.pressScreen({ device: "keyboard", input: keyName(event) });
    // Esc closes what is open before it opens the menu. Any other key of the user's map comes first.
    const isTaken =
      key === "Escape"
        ? shortcuts.press(event) || toScreen()
        : toScreen() || shortcuts.press(event);
    if (isTaken) event.preventDefault();
  });

  let isUsingPointer = false;
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(
      type,
      () => {
        isUsingPointer = type === "pointerdown";
      },
      { capture: true },
    );
  }
  addEventListener("change", ({ target }) => {
    if (isUsingPointer && target instanceof HTMLSelectElement) target.blur();
  });
  // A control clicked with the mouse gives up the focus, so that Space goes on meaning "pause".
  addEventListener("click", ({ detail, target }) => {
    if (detail === 0 || !(target instanceof Element)) return;
    target.closest<HTMLElement>("button, summary, [type=checkbox]")?.blur();
  });
}

function focusSearch(session: Session): void {
  session.sideTab = "Objects";
  session.debrief.show(false);
  const focus = () => document.getElementById(SEARCH_ID)?.focus();
  focus();
  // Once more, in case its tab has yet to be rendered.
  requestAnimationFrame(focus);
}

/** For an entity, its unit. */
function toggleUnit(session: Session): void {
  const { elements } = session;
  const element = elements.get(session.selected?.id ?? "");
  const unit =
    element && (element.object.kind === "unit" ? element : elements.echelons.unitOf(element));
  if (!unit) return;
  elements.setCollapsed([unit], elements.echelons.isExpanded(unit));
  session.select(unit.object);
}

function backOut(session: Session): boolean {
  const { network, activePane } = session;
  const menu = document.querySelector<HTMLDetailsElement>(".show-menu[open]");
  if (menu) menu.open = false;
  else if (activePane.tools.active) activePane.tools.toggle(undefined);
  else if (network.isPanelOpen) network.showPanel(false);
  else if (session.selected) session.select(undefined);
  else return false;
  return true;
}
