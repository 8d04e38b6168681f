// The state stream's messages, as docs/http.md describes them.

import type { Effect, Traits, Working, WorkingRow } from "./traits";

export const FORMAT = 1;
export const HEADER_BYTES = 32;
export const RECORD_BYTES = 32;

/** Byte offsets within a frame's record. */
export const RECORD = {
  key: 0,
  latitude: 4,
  longitude: 8,
  altitude: 12,
  heading: 16,
  pitch: 18,
  roll: 20,
  damage: 22,
  aboard: 23,
  speed: 24,
  fineLatitude: 28,
  fineLongitude: 29,
  fineAltitude: 30,
} as const;

export const DAMAGE = ["none", "slight", "moderate", "destroyed"] as const;
export type Damage = (typeof DAMAGE)[number];

const RUN_STATES = ["running", "paused", "ended"] as const;
export type RunState = (typeof RUN_STATES)[number];

export type LatLon = readonly [latitude: number, longitude: number, ...more: unknown[]];
/** The altitude is metres above sea level. Without one, the place is on the ground. */
export type Place = readonly [latitude: number, longitude: number, altitude?: number];
export type Vertex = readonly [
  latitude: number,
  longitude: number,
  altitude?: number,
  hasAltitude?: boolean,
];

/** Degrees. Across the date line `west` is greater than `east`. */
export interface Bounds {
  south: number;
  west: number;
  north: number;
  east: number;
}

export interface Hello {
  type: "hello";
  format: number;
  /** Counts the server's restarts. */
  run?: number;
  /** Simulated seconds when the run started or was moved. */
  time?: number;
  /** Never from the server: the last greeting on this socket was of the same run. */
  is_move?: boolean;
  scenario: string;
  start: string;
  centre: LatLon;
  bounds: Bounds | null;
  /** Metres. */
  visual_radius?: number;
  /** Metres between the terrain's heights. */
  post_spacing?: number | null;
}

export interface Description {
  key: number;
  id: string;
  name: string;
  kind: string;
  force: string;
  type: string;
  definition?: string | null;
  /** Such as "Leopard 2 A4". */
  type_name?: string | null;
  /** Site, application and entity, such as "1:3001:66". */
  network_id?: string | null;
  /** Another simulator owns it. */
  remote?: boolean;
  symbol: string;
  /** It is on the surface, and belongs on the drawn ground. */
  clamped?: boolean;
  /** Never from the server: it stands where a force last saw an object. */
  is_last_seen?: boolean;
  points?: Vertex[];
  holes?: LatLon[][];
}

export interface SimEvent {
  time: number;
  event: string;
  object?: string;
  other?: string;
  task?: string;
  reason?: string;
  /** Of `object`. */
  id?: string;
  place?: Place;
}

export interface Clock {
  state: RunState;
  /** Simulated seconds since the start. */
  time: number;
  frame: number;
  speedAsked: number | "max";
  speedAchieved: number;
}

export interface Frame {
  type: "frame";
  clock: Clock;
  /** The records, left packed. */
  records: DataView;
}

export type Message =
  | Hello
  | { type: "added"; objects: Description[] }
  | { type: "removed"; keys: number[] }
  | { type: "events"; events: SimEvent[] }
  | { type: "traits"; objects: (Traits & { key: number })[] }
  | { type: "effects"; effects: Effect[] }
  | ({ type: "workings" } & Record<Working, WorkingRow[]>)
  | Frame;

const TEXT_TYPES = ["hello", "added", "removed", "events", "traits", "effects", "workings"];

/** Gives nothing for a message of an unknown type, and throws for one that cannot be read. */
export function decode(data: string | ArrayBuffer): Message | undefined {
  if (typeof data !== "string") return decodeFrame(data);
  const message = JSON.parse(data);
  if (message.type === "hello") checkFormat(message.format);
  return TEXT_TYPES.includes(message.type) ? message : undefined;
}

function decodeFrame(buffer: ArrayBuffer): Frame {
  if (buffer.byteLength < HEADER_BYTES) throw new Error("a frame is shorter than its header");
  const header = new DataView(buffer);
  checkFormat(header.getUint8(0));
  const recordBytes = header.getUint32(4, true) * RECORD_BYTES;
  if (buffer.byteLength < HEADER_BYTES + recordBytes) {
    throw new Error("a frame is shorter than its records");
  }
  return {
    type: "frame",
    clock: {
      state: RUN_STATES[header.getUint8(1)] ?? "running",
      time: header.getFloat64(8, true),
      frame: header.getFloat64(16, true),
      speedAsked: header.getFloat32(24, true) || "max",
      speedAchieved: header.getFloat32(28, true),
    },
    records: new DataView(buffer, HEADER_BYTES, recordBytes),
  };
}

function checkFormat(format: number): void {
  if (format !== FORMAT) {
    throw new Error(`the server sends format ${format}, and this page reads format ${FORMAT}`);
  }
}
