// The messages of the seat's WebSocket.

import type { Vec } from "../globe/space";

export interface Controls {
  pitch: number;
  roll: number;
  yaw: number;
  trim: number;
  throttle: number;
  brake: number;
  flaps: number;
  gear: boolean;
  fire: boolean;
}

export type Vehicle = "aeroplane" | "helicopter" | "ground" | "boat" | "person";

/** Metres, seconds and degrees. */
export interface Dashboard {
  vehicle: Vehicle;
  can_be_controlled: boolean;
  is_controlled: boolean;
  controls: Controls;
  speed: number;
  altitude: number;
  height: number;
  climb: number;
  fuel: number | null;
  flight: {
    angle_of_attack: number;
    sideslip: number;
    mach: number;
    load: number;
    power: number;
    is_jet: boolean;
    gear: number;
    flaps: number;
    on_ground: boolean;
  } | null;
  stores: number;
  rounds: [name: string, count: number][];
  target: string | null;
  warnings: string[];
}

export interface SeatState {
  type: "state";
  object: string;
  is_held: boolean;
  /** Rises each time that the controls are set afresh. */
  turn: number;
  lost: "silent" | "replaced" | "repeated" | "refused" | null;
  time: number;
  frame: number;
  /** Simulated seconds a second. */
  speed: number;
  /** Both are null while the vehicle is not in the run. */
  pose:
    | (Record<"lat" | "lon" | "alt" | "heading" | "pitch" | "roll", number> & { velocity: Vec })
    | null;
  dashboard: Dashboard | null;
}

export type FromSeat =
  | { type: "hello"; player: string | null }
  | { type: "refused"; error: string; remedy: string }
  | { type: "prompt"; text: string | null }
  | SeatState;

export type Moves = Partial<Controls & { release: true }>;

export type ToSeat =
  | { type: "take"; object: string }
  | { type: "controls"; controls: Moves }
  | { type: "hand-back" | "leave" | "alive" };

export const flies = (vehicle: Vehicle) => vehicle === "aeroplane" || vehicle === "helicopter";
