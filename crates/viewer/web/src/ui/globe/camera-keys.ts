import { CAMERA_MODES, type CameraMode } from "../../globe/camera";
import type { GlobeView } from "../../globe/globe-view";
import type { Vec } from "../../globe/space";
import type { Pane } from "../../panes/pane";
import type { Session } from "../../session";

/** Forward, right and up. */
const MOVES: Record<string, Vec> = {
  W: [1, 0, 0],
  A: [0, -1, 0],
  S: [-1, 0, 0],
  D: [0, 1, 0],
  Q: [0, 0, -1],
  E: [0, 0, 1],
};
const TURNS: Record<string, [right: number, up: number]> = {
  "Shift+←": [-10, 0],
  "Shift+→": [10, 0],
  "Shift+↑": [0, 5],
  "Shift+↓": [0, -5],
};
const STEPS_A_SECOND = 3;

/** Moves a free camera for as long as its keys are held. */
export class Flight {
  readonly held = new Set<string>();
  private movedAt = 0;

  constructor(private readonly view: GlobeView) {}

  advance(now: number): void {
    const { director } = this.view;
    const seconds = Math.min((now - this.movedAt) / 1000, 0.2);
    this.movedAt = now;
    for (const key of director.camera.mode === "free" ? this.held : []) {
      const [forward, right, up] = MOVES[key] ?? [0, 0, 0];
      const metres = this.view.freeStep() * STEPS_A_SECOND * seconds;
      director.camera.fly(forward * metres, right * metres, up * metres);
      director.look();
    }
  }
}

export function chooseCamera(session: Session, view: GlobeView, mode: CameraMode): void {
  view.isFraming = false;
  if (!view.director.setCamera(mode))
    session.notify("Select an object first: that camera needs one.");
}

/** Returns a function that takes the keys away again. */
export function addCameraKeys(
  session: Session,
  pane: Pane,
  view: GlobeView,
  flight: Flight,
): () => void {
  const { director } = view;
  const { camera } = director;
  const add = (keys: string[], does: string, run: (key: string) => unknown) =>
    session.shortcuts.add({
      keys,
      group: "3D view",
      does,
      run: (key) => session.activePane === pane && run(key),
    });
  const listening = new AbortController();
  addEventListener("keyup", ({ key }) => flight.held.delete(key.toUpperCase()), listening);
  addEventListener("blur", () => flight.held.clear(), listening);
  const removals = [
    add(["G"], "Next camera", () => {
      const usable: CameraMode[] = CAMERA_MODES.filter(
        (mode) => session.selected || mode === "orbit" || mode === "free",
      );
      chooseCamera(
        session,
        view,
        usable[(usable.indexOf(camera.mode) + 1) % usable.length] ?? "orbit",
      );
    }),
    add(Object.keys(TURNS), "Turn and tilt", (key) => {
      camera.turn(...(TURNS[key] ?? [0, 0]));
      director.look();
    }),
    add(
      Object.keys(MOVES),
      "Fly the free camera",
      (key) => camera.mode === "free" && flight.held.add(key),
    ),
  ];
  return () => {
    listening.abort();
    for (const remove of removals) remove();
  };
}
