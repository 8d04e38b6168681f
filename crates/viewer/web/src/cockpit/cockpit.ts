import type { CameraMode } from "../globe/camera";
import { input } from "../input";
import type { Pane } from "../panes/pane";
import type { Session } from "../session";
import { Signal } from "../signal";
import type { MirroredObject } from "../state/mirror";
import { openSocket } from "../stream/api";
import { loudness } from "./loudness";
import { flies } from "./protocol";
import type { SeatPicture } from "./readings";
import { Seat } from "./seat";
import { Sound } from "./sound";

export const VIEWS = { "first-person": "Cockpit", chase: "Chase", tower: "Tower" } as const;
export type SeatView = keyof typeof VIEWS & CameraMode;

const MODE = "models";
const RECONNECT_MS = 2000;
const [AIR_MAP_METRES, GROUND_MAP_METRES] = [25_000, 2500];
/** The others work on panels that cannot be seen. */
const KEYS_WHEN_FILLED = ["Space", ".", "?", "<", ">"];
const FLYING = /^(pitch|roll|yaw|steer|throttle|brake|gear|flaps|trim|fire|release)/;

/** A ride as the page shows it: its pane, its view, and whether it fills the window. */
export class Cockpit {
  readonly seat: Seat;
  readonly changed = new Signal();
  /** A view has been chosen, perhaps the same one again. */
  readonly viewChosen = new Signal();
  view: SeatView = "first-person";
  isFilling = false;
  /** While there is a ride: its vehicle, the pane that shows it, and that pane's mode before. */
  private shown: { id: string; pane: Pane; modeBefore: string; hasOpenedMap: boolean } | undefined;

  constructor(private readonly session: Session) {
    this.seat = new Seat({
      input,
      open: () => openSocket("seat"),
      notify: (notice) => session.notify(notice),
      now: () => performance.now(),
      isHidden: () => document.hidden,
    });
  }

  get pane(): Pane | undefined {
    return this.shown?.pane;
  }

  /** The vehicle that `toggle` would take or hand back. */
  get candidate(): string | undefined {
    const { seat, session } = this;
    if (session.traveller.isReplay) return undefined;
    if (this.shown && (seat.isHeld || this.isFilling)) return this.shown.id;
    const { selected } = session;
    return selected && this.mayTake(selected) ? selected.id : (this.shown?.id ?? seat.player);
  }

  /** Whether `toggle` has a vehicle that can be driven. */
  get canToggle(): boolean {
    const object = this.session.elements.get(this.candidate ?? "")?.object;
    return object !== undefined && this.mayTake(object);
  }

  get picture(): SeatPicture | undefined {
    const { state, hands } = this.seat;
    if (!state?.dashboard || !state.pose) return undefined;
    const { dashboard, pose } = state;
    return {
      id: state.object,
      dashboard: { ...dashboard, controls: hands?.over(dashboard.controls) ?? dashboard.controls },
      velocity: pose.velocity,
      isHeld: state.is_held,
      isMouseStick: input.isMouseStick,
    };
  }

  start(): void {
    const { seat, session } = this;
    const sound = new Sound();
    const listen = () => {
      const isHeard = loudness.isOn && input.screen === "simulation" && !document.hidden;
      const isRunning = (seat.state?.speed ?? 0) > 0;
      sound.play(
        isHeard && isRunning ? this.picture?.dashboard : undefined,
        this.view,
        loudness.volume,
      );
    };
    for (const signal of [seat.advanced, seat.changed, input.changed, loudness.changed])
      signal.listen(listen);
    const warn = () => {
      for (const { file, line, error, remedy } of input.maps.all.flatMap(
        ({ faults }) => faults[0] ?? [],
      )) {
        const place = line ? `${file}, line ${line}` : file;
        session.warnings.add(`${place}: ${error} (${remedy}). The shipped map is used meanwhile.`);
      }
    };
    warn();
    input.maps.changed.listen(warn);
    seat.listen();
    seat.changed.listen(() => this.follow());
    const connect = () => session.live && seat.connect();
    session.connection.changed.listen(connect);
    setInterval(connect, RECONNECT_MS);
    session.layout.changed.listen(() => {
      if (!this.shown || this.shown.pane.isObserving) return;
      Object.assign(this.shown, { pane: session.activePane, hasOpenedMap: false });
      this.changed.emit();
    });
    input.seatAction.listen((action) => this.act(action));
    input.onAction((action) => {
      if (action === "take-over") this.toggle();
      else if (action === "mute") loudness.set(!loudness.isOn);
      else return false;
      return true;
    });
    session.shortcuts.isOff = (key) => this.isFilling && !KEYS_WHEN_FILLED.includes(key);
  }

  /** As far as this page can tell. The server has the last word. */
  mayTake(object: MirroredObject): boolean {
    const { mirror, traveller, knowledge } = this.session;
    const isOwn = object.kind === "entity" && !object.remote && object.key >= 0;
    const isFree = mirror.damage(object.slot) !== "destroyed" && !mirror.isAboard(object.slot);
    const isPlatform = /^[13]:/.test(object.type);
    return (
      isOwn &&
      isFree &&
      isPlatform &&
      !traveller.isReplay &&
      knowledge.disclosureOf(object) === "all"
    );
  }

  /** Takes a vehicle's controls, or hands them back if it has them. */
  toggle(id = this.candidate): void {
    const { seat, session } = this;
    if (id && seat.isHeld && seat.state?.object === id) seat.handBack();
    else if (id) seat.take(id);
    else if (session.traveller.isReplay) session.notify("Nothing in a replay can be controlled.");
    else session.notify("Select a vehicle first, to take its controls.");
  }

  setView(view: SeatView): void {
    this.view = view;
    if (this.shown && this.shown.pane.modeName !== MODE)
      this.session.useMode(this.shown.pane, MODE);
    this.viewChosen.emit();
    this.changed.emit();
  }

  /** Without it, the panels come back, and a map opens beside the view. */
  fill(isFilling: boolean): void {
    const { session, shown } = this;
    if (!shown || isFilling === this.isFilling) return;
    this.isFilling = isFilling;
    if (isFilling) {
      this.closeMap();
      session.layout.activate(shown.pane);
      if (shown.pane.modeName !== MODE) this.setView(this.view);
    } else if (!this.seat.isHeld) this.seat.leave();
    else this.openMap();
    this.changed.emit();
  }

  private act(action: string): void {
    const { seat, session } = this;
    const views = Object.keys(VIEWS) as SeatView[];
    if (action === "next-view") this.setView(views[views.indexOf(this.view) + 1] ?? "first-person");
    else if (action === "panels") this.fill(!this.isFilling);
    else if (action === "pause") session.togglePause();
    else if (action === "mouse-stick") input.useMouseStick(!input.isMouseStick);
    else if (FLYING.test(action) && !seat.isHeld && seat.state?.dashboard?.can_be_controlled)
      session.notify(
        `The autopilot has the controls. Press ${input.labelOf("take-over")} to take them.`,
      );
  }

  private follow(): void {
    const { seat, session } = this;
    const { state } = seat;
    if (!state) this.end();
    else if (!state.dashboard) {
      if (this.shown) session.notify("The vehicle is no longer in the run.");
      // The seat is kept, in case a rewind or a restart brings it back.
      if (state.is_held) this.end();
      else seat.leave();
    } else if (this.shown?.id !== state.object) {
      const pane = this.shown?.pane ?? session.activePane;
      const before = { pane, modeBefore: pane.modeName, hasOpenedMap: false };
      this.shown = { ...before, ...this.shown, id: state.object };
      this.setView(flies(state.dashboard.vehicle) ? "first-person" : "chase");
      this.fill(true);
    } else if (state.dashboard.warnings.includes("destroyed")) this.setView("chase");
    // Among the panels, the keys are worth more than a ride with the autopilot.
    else if (!state.is_held && !this.isFilling && state.lost !== "silent") seat.leave();
    this.changed.emit();
  }

  private end(): void {
    const { session, shown } = this;
    input.setSeat(undefined);
    if (!shown) return;
    this.closeMap();
    [this.shown, this.isFilling] = [undefined, false];
    session.useMode(shown.pane, shown.modeBefore);
  }

  private openMap(): void {
    const { session, shown } = this;
    const { pose, dashboard } = this.seat.state ?? {};
    if (!shown || !pose || !dashboard || session.panes.length > 1) return;
    session.layout.toggleSplit(session.library.visuals.modes);
    const other = session.panes.find((pane) => pane !== shown.pane);
    if (!other) return;
    shown.hasOpenedMap = true;
    session.useMode(other, "map");
    const metresAcross = flies(dashboard.vehicle) ? AIR_MAP_METRES : GROUND_MAP_METRES;
    other.map.lookAt({ place: [pose.lat, pose.lon], metresAcross });
    session.select(session.elements.get(shown.id)?.object);
  }

  private closeMap(): void {
    const { session, shown } = this;
    const other = session.panes.find((pane) => pane !== shown?.pane);
    if (shown?.hasOpenedMap && other)
      session.layout.toggleSplit(session.library.visuals.modes, other);
    if (shown) shown.hasOpenedMap = false;
  }
}
