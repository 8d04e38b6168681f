import type { Cockpit } from "../../cockpit/cockpit";
import type { Director } from "../../globe/director";
import { input } from "../../input";
import type { Pane } from "../../panes/pane";

/** Degrees that a stick turns the head at its stops, and that a key does. */
const [GLANCE_ACROSS, GLANCE_UP, KEY_GLANCE] = [150, 70, 80];
const GLANCE_SECONDS = 0.12;
/** After a drag, the head returns to the front at this rate. */
const RETURN_SECONDS = 0.25;

/** Keeps a 3D view's time, and its camera if it is the ride's own, with the seat. */
export class RideCamera {
  readonly endings: (() => void)[];
  /** The chosen view has yet to be given to the camera. */
  private isOwed = true;
  private isDragged = false;
  private advancedAt = 0;

  constructor(
    private readonly cockpit: Cockpit,
    private readonly pane: Pane,
    private readonly director: Director,
    element: HTMLElement,
  ) {
    const { mirror } = director.sources;
    const owe = () => {
      this.isOwed = true;
    };
    this.endings = [
      // A restart or a rewind takes every object away for a moment, and the camera lets go.
      ...[cockpit.viewChosen, mirror.started, mirror.moved].map((signal) => signal.listen(owe)),
      cockpit.seat.advanced.listen(() => director.invalidate()),
      cockpit.changed.listen(() => director.invalidate()),
      input.changed.listen(() => director.invalidate()),
    ];
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      element.addEventListener(type, () => {
        this.isDragged = type === "pointerdown";
      });
    }
  }

  /** Before each picture. Says whether it has just put the camera on the vehicle. */
  advance(now: number): boolean {
    const { cockpit, director } = this;
    const { camera } = director;
    const { ride } = cockpit.seat;
    const seconds = (now - this.advancedAt) / 1000;
    this.advancedAt = now;
    director.stage.setRide(ride);
    if (!ride || cockpit.pane !== this.pane) {
      camera.glance = [0, 0];
      if (camera.mode === "chase" || camera.mode === "tower")
        director.setCamera("follow", director.subjectId) || director.setCamera("orbit");
      return false;
    }
    const towards = (from: number, to: number, lag: number) =>
      Math.abs(to - from) < 0.01 ? to : to + (from - to) * Math.exp(-seconds / lag);
    const keys = (input.read("look-right") - input.read("look-left")) * KEY_GLANCE;
    const before = [...camera.glance, camera.heading, camera.pitch].join();
    camera.glance = [
      towards(camera.glance[0], input.read("look-across") * GLANCE_ACROSS + keys, GLANCE_SECONDS),
      towards(camera.glance[1], input.read("look-up") * GLANCE_UP, GLANCE_SECONDS),
    ];
    if (camera.mode === "first-person" && director.subjectId === ride.id && !this.isDragged) {
      camera.heading = towards(camera.heading, 0, RETURN_SECONDS);
      camera.pitch = towards(camera.pitch, 0, RETURN_SECONDS);
    }
    if (before !== [...camera.glance, camera.heading, camera.pitch].join()) director.invalidate();
    const isAstray =
      cockpit.isFilling && (camera.mode !== cockpit.view || director.subjectId !== ride.id);
    if (!this.isOwed && !isAstray) return false;
    this.isOwed = !director.setCamera(cockpit.view, ride.id);
    return !this.isOwed;
  }
}
