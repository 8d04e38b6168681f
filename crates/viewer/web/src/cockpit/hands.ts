import { clamp } from "../globe/space";
import type { Input } from "../input/input";
import { ease } from "../input/shaping";
import { type Controls, type Dashboard, flies, type Moves } from "./protocol";

/** Controls move in steps, so that a trembling stick makes no commands. */
const STEPS = 200;
/** What a key gives at first, against what it would with no curve. Taps are fine, and holds firm. */
const KEY_FINENESS = 0.4;
const TRIM_A_SECOND = 0.2;
const FLAP_NOTCH = 0.5;
/** A lever takes over once it is moved by this much, wherever it rested. */
const LEVER_NUDGE = 0.02;
const AT_REST = { pitch: 0, roll: 0, yaw: 0, brake: 0, fire: false };

const stepped = (value: number, least: number) =>
  Math.round(clamp(value, least, 1) * STEPS) / STEPS || 0;

/** Turns what a person holds into a vehicle's controls, for one turn in its seat. */
export class Hands {
  /** A lever that is not here has not been touched, and stays as the autopilot left it. */
  private readonly sent: Partial<Controls> = { ...AT_REST };
  private readonly levers: Partial<Pick<Controls, "throttle" | "trim" | "flaps" | "gear">> = {};
  private readonly eased = { pitch: 0, roll: 0, yaw: 0 };
  private lever: { at: number; isInUse: boolean } | undefined;
  private isParked: boolean;
  private releases = false;

  constructor(
    private readonly input: Input,
    { flight, speed, controls }: Dashboard,
  ) {
    // An idling engine would roll it away before anything is touched.
    this.isParked =
      flight?.on_ground === true && speed < 15 && controls.throttle < 0.05 && controls.brake > 0;
  }

  /** As they were last sent, over the vehicle's own. */
  over(found: Controls): Controls {
    return { ...found, ...this.sent };
  }

  press(action: string, { controls }: Dashboard): void {
    const { levers } = this;
    const flaps = Math.round((levers.flaps ?? controls.flaps) / FLAP_NOTCH) * FLAP_NOTCH;
    if (action === "gear") levers.gear = !(levers.gear ?? controls.gear);
    else if (action === "flaps-down") levers.flaps = Math.min(flaps + FLAP_NOTCH, 1);
    else if (action === "flaps-up") levers.flaps = Math.max(flaps - FLAP_NOTCH, 0);
    else if (action === "release") this.releases = true;
  }

  /** What has changed in these seconds, if anything has. */
  advance(seconds: number, { vehicle, controls }: Dashboard): Moves | undefined {
    const { input, levers, eased } = this;
    const ramps = input.maps.of(input.seat ?? "aircraft")?.ramps;
    if (!ramps) return undefined;
    const between = (less: string, more: string) => input.read(more) - input.read(less);
    const stick = (key: keyof typeof eased, axis: string, less = "left", more = "right") => {
      const at = ease(eased[key], between(`${axis}-${less}`, `${axis}-${more}`), seconds, ramps);
      eased[key] = at;
      return stepped(
        input.read(axis) + at * (KEY_FINENESS + (1 - KEY_FINENESS) * Math.abs(at)),
        -1,
      );
    };
    this.followLever();
    const opening = between("throttle-down", "throttle-up");
    if (opening !== 0) {
      const from = levers.throttle ?? controls.throttle;
      levers.throttle = clamp(from + (opening * seconds) / Math.max(ramps.lever, 1e-3), 0, 1);
      if (this.lever) this.lever.isInUse = false;
    }
    const trimming = between("trim-down", "trim-up") * TRIM_A_SECOND;
    if (trimming !== 0)
      levers.trim = clamp((levers.trim ?? controls.trim) + trimming * seconds, -1, 1);
    const brake = input.read("brake");
    this.isParked &&= brake === 0 && (levers.throttle ?? 0) < 0.05;

    const now: Partial<Controls> = {
      pitch: stick("pitch", "pitch", "down", "up"),
      roll: stick("roll", flies(vehicle) ? "roll" : "steer"),
      yaw: stick("yaw", "yaw"),
      brake: this.isParked ? 1 : stepped(brake, 0),
      fire: input.read("fire") > 0.5,
      ...levers,
      ...(levers.throttle !== undefined && { throttle: stepped(levers.throttle, 0) }),
      ...(levers.trim !== undefined && { trim: stepped(levers.trim, -1) }),
    };
    const changed = Object.entries(now).filter(
      ([key, to]) => this.sent[key as keyof Controls] !== to,
    );
    Object.assign(this.sent, now);
    if (this.releases) changed.push(["release", true]);
    this.releases = false;
    return changed.length > 0 ? Object.fromEntries(changed) : undefined;
  }

  private followLever(): void {
    const at = this.input.screen === "simulation" ? this.input.readLever("throttle") : undefined;
    if (at === undefined) return;
    this.lever ??= { at, isInUse: false };
    if (!this.lever.isInUse && Math.abs(at - this.lever.at) < LEVER_NUDGE) return;
    this.lever = { at, isInUse: true };
    this.levers.throttle = at;
  }
}
