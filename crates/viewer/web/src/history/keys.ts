import type { Session } from "../session";
import { marksKnownTo } from "./traveller";

export const SKIP_SECONDS = 10;
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 100];

/** To be called after the other keys are added, so that Esc closes these first. */
export function addHistoryKeys(session: Session): void {
  const { traveller, ghosts, debrief, mirror } = session;
  const add = (keys: string[], does: string, run: (way: -1 | 1) => unknown) =>
    session.shortcuts.add({
      keys,
      group: "Timeline",
      does,
      run: (key) => run(key === keys[0] ? -1 : 1),
    });
  add(["[", "]"], `Back or on ${SKIP_SECONDS} s`, (way) => traveller.skip(way * SKIP_SECONDS));
  add(["{", "}"], "Previous or next mark", (way) =>
    traveller.hop(way, marksKnownTo(session.knowledge.force, traveller.timeline?.marks ?? [])),
  );
  add(["Home", "End"], "Start or end", (way) => traveller.skip(way * Infinity));
  add(["<", ">"], "Slower or faster", (way) => {
    const asked = mirror.clock?.speedAsked ?? 1;
    // The stream's speed is a 32-bit float.
    const now = asked === "max" ? Infinity : asked * (1 + way * 1e-3);
    const beyond = SPEEDS.filter((speed) => (speed - now) * way > 0);
    const factor = way < 0 ? (beyond.at(-1) ?? asked) : (beyond[0] ?? "max");
    session.command({ command: "speed", factor });
  });
  add(["Shift+B"], "Add a bookmark", () => void traveller.addBookmark());
  add(["Shift+G"], "Ghosts", () =>
    ghosts.show(ghosts.branch ? undefined : traveller.timeline?.branches.at(-1)?.number),
  );
  add(["D"], "Debrief", () => debrief.show(!debrief.isOpen));
  add(["Esc"], "Close the debrief or a menu", () => {
    if (traveller.offer || traveller.menu) traveller.show({});
    else if (debrief.isOpen && !session.activePane.tools.active) debrief.show(false);
    else return false;
    return true;
  });
}
