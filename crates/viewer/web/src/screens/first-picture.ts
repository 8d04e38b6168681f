import type { Session } from "../session";

const LOOK_MS = 100;
/** Where drawing is very slow, a coarse picture is better than a longer wait. */
const MOST_LOOKS = 80;
const DRAWN = [
  '.pane .map[data-hidden="false"][data-drawn="true"]',
  '.pane .globe[data-ready="true"]',
  ".no-map",
].join();

/** Waits until a view shows the run on its ground, or it is plain that none will. */
export async function firstPicture({ mirror, connection }: Session): Promise<void> {
  let [looks, wasDrawn] = [0, false];
  while (looks < MOST_LOOKS) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    if (!["connecting", "live"].includes(connection.link.state)) return;
    if (!mirror.clock) continue;
    looks++;
    // Twice, since taking the player's seat changes the view.
    const isDrawn = document.querySelector(DRAWN) !== null;
    if (isDrawn && wasDrawn) return;
    wasDrawn = isDrawn;
  }
}
