import { Course, Playhead, type Ride } from "../globe/ride";
import type { Input } from "../input/input";
import { Signal } from "../signal";
import type { Socket } from "../stream/connection";
import { Hands } from "./hands";
import { type FromSeat, flies, type SeatState, type ToSeat } from "./protocol";

const HEARTBEAT_MS = 400;
/** A longer gap is a stall of the page, in which nobody could watch the stick move. */
const LONGEST_TICK_SECONDS = 0.5;
const LOSSES = {
  silent: "This page was hidden, so the autopilot has taken over.",
  replaced: "This page had fallen silent, and another viewer has taken the controls.",
  repeated: "The earlier inputs are being repeated, and have the controls.",
  refused: undefined,
};

export interface Surroundings {
  input: Input;
  open(): Socket;
  notify(notice: string): void;
  now(): number;
  isHidden(): boolean;
}

/** This viewer's side of the seat: its socket, what it holds, and the inputs that it sends. */
export class Seat {
  /** The vehicle, who has its controls, or whether it still has any. */
  readonly changed = new Signal();
  /** Once for each of the engine's frames. */
  readonly advanced = new Signal();
  readonly promptChanged = new Signal();
  prompt: string | undefined;
  /** The vehicle that the scenario means for a person. */
  player: string | undefined;
  /** Of the vehicle that it rides in, whoever has the controls. */
  state: SeatState | undefined;
  ride: Ride | undefined;
  hands: Hands | undefined;
  private socket: Socket | undefined;
  private isGreeted = false;
  /** States that were on their way when it left are not a new ride. */
  private isAboard = false;
  private wasHidden = false;
  private tickedAt = 0;
  private spokeAt = 0;

  constructor(private readonly around: Surroundings) {}

  get isHeld(): boolean {
    return this.state?.is_held === true;
  }

  /** Once. */
  listen(): void {
    const { input, notify } = this.around;
    input.ticked.listen((now) => this.tick(now));
    input.seatAction.listen((action) => {
      if (this.state?.dashboard) this.hands?.press(action, this.state.dashboard);
    });
    input.stickLost.listen(() => {
      if (!this.isHeld) return;
      this.handBack();
      notify("The stick is unplugged, so the autopilot has taken over.");
    });
  }

  /** Does nothing while it is connected. */
  connect(): void {
    if (this.socket) return;
    const socket = this.around.open();
    socket.onmessage = ({ data }) => this.hear(JSON.parse(data));
    socket.onclose = () => {
      [this.socket, this.isGreeted] = [undefined, false];
      this.leave();
    };
    this.socket = socket;
  }

  take(object: string): void {
    this.isAboard = this.isGreeted;
    this.send({ type: "take", object });
  }

  handBack(): void {
    this.send({ type: "hand-back" });
  }

  leave(): void {
    this.send({ type: "leave" });
    [this.state, this.ride, this.hands, this.isAboard] = [undefined, undefined, undefined, false];
    this.around.input.setSeat(undefined);
    this.changed.emit();
  }

  private hear(message: FromSeat): void {
    if (message.type === "hello") {
      [this.isGreeted, this.player] = [true, message.player ?? undefined];
      if (this.player && !this.isHeld) this.take(this.player);
    } else if (message.type === "refused") {
      const { error, remedy } = message;
      this.around.notify(`${error.charAt(0).toUpperCase()}${error.slice(1)}: ${remedy}.`);
    } else if (message.type === "prompt") {
      this.prompt = message.text ?? undefined;
      this.promptChanged.emit();
    } else if (message.type === "state" && this.isAboard) this.follow(message);
  }

  private follow(state: SeatState): void {
    const { input, notify, now } = this.around;
    const before = this.state;
    const { object, pose, dashboard, lost, time } = state;
    if (before?.is_held && lost) {
      // A page that only stalled is back, and its pilot never left.
      if (lost === "silent" && !this.wasHidden) this.take(object);
      else if (LOSSES[lost]) notify(LOSSES[lost]);
    }
    this.state = state;
    const canDrive = state.is_held && dashboard?.can_be_controlled === true;
    if (!canDrive) this.hands = undefined;
    else if (!this.hands || before?.turn !== state.turn) {
      [this.hands, this.wasHidden] = [new Hands(input, dashboard), false];
    }
    if (pose && dashboard) {
      const place = [pose.lat, pose.lon, pose.alt] as const;
      const sample = { ...pose, place };
      if (this.ride?.id !== object || time < (before?.time ?? 0))
        this.ride = { id: object, playhead: new Playhead(), course: new Course(time, sample) };
      const { playhead, course } = this.ride;
      playhead.hear(time, state.speed, now());
      course.add(time, sample, Math.hypot(...pose.velocity), playhead.timeAt(now()));
      input.setSeat(flies(dashboard.vehicle) ? "aircraft" : "vehicle");
    } else this.ride = undefined;
    const standing = (it?: SeatState) =>
      [it?.object, it?.is_held, it?.dashboard?.can_be_controlled].join();
    if (standing(before) !== standing(state)) this.changed.emit();
    this.advanced.emit();
  }

  private tick(now: number): void {
    const seconds = Math.min(Math.max(now - this.tickedAt, 0) / 1000, LONGEST_TICK_SECONDS);
    this.tickedAt = Math.max(now, this.tickedAt);
    if (!this.isHeld) return;
    this.wasHidden ||= this.around.isHidden();
    const dashboard = this.state?.dashboard;
    const controls = dashboard && this.hands?.advance(seconds, dashboard);
    if (controls) this.send({ type: "controls", controls });
    // Nobody flies from a hidden page, so it falls silent.
    else if (!this.around.isHidden() && this.around.now() - this.spokeAt > HEARTBEAT_MS)
      this.send({ type: "alive" });
  }

  private send(message: ToSeat): void {
    if (!this.isGreeted) return;
    this.socket?.send(JSON.stringify(message));
    this.spokeAt = this.around.now();
  }
}
