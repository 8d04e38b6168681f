// What the stream says of an object beyond its pose, and of shots. Angles are degrees.

import type { Place } from "./protocol";

export interface ArticulatedPart {
  name: string;
  mounted_on: string | null;
  azimuth: number;
  elevation: number;
  rotation: number;
  extension: number;
}

/** Against the body. `width` and `height` are whole angles, and `range` is metres. */
export interface Beam {
  id: string;
  azimuth: number;
  elevation: number;
  width: number;
  height: number;
  range: number;
}

export interface Ring {
  label: string;
  radius: number;
  colour: string | null;
}

export interface Appearance {
  /** `#rrggbb` or `#rrggbbaa`. */
  colour: string;
  texture: string | null;
  visible: boolean;
  show_axes: boolean;
  label: string | null;
  label_offset: { forward?: number; right?: number; up?: number };
  show_label: boolean;
}

export interface Marker {
  shape: "disc" | "ring" | "arrow" | "line" | "box" | "sphere" | "text";
  length: number;
  width: number;
  height: number;
  unlit: boolean;
}

/** Metres forward, right and down. */
export type Triple = readonly [x: number, y: number, z: number];

/** One of a body's shapes. A cylinder and a capsule lie along its y. */
export interface Piece {
  shape: "box" | "sphere" | "cylinder" | "capsule";
  /** Half of the box that holds it. */
  half: Triple;
  at: Triple;
  turn: readonly [x: number, y: number, z: number, w: number];
  colour?: string;
}

export interface Patch {
  colour: string;
  width: number;
  /** Among objects of a kind, paint of a higher order lies on top. */
  order: readonly [major: number, minor: number];
}

export const WORKINGS = ["joints", "touches", "rays"] as const;
export type Working = (typeof WORKINGS)[number];
export type WorkingRow = readonly [key: number, point: Triple, vector: Triple, value: number];

/** Other objects appear as their ids. */
export interface Traits {
  unit?: string;
  carrier?: string;
  attached_to?: string;
  engaging?: string;
  echelon_id?: string;
  strength?: { members: number; surviving: number; extent: number };
  parts?: ArticulatedPart[];
  beams?: Beam[];
  rings?: Ring[];
  appearance?: Appearance;
  marker?: Marker;
  structure?: { length: number; width: number; height: number };
  posture?: "standing" | "kneeling" | "prone";
  contacts?: string[];
  /** The robot whose part it is. */
  owner?: string;
  body?: { reach: number; shapes: Piece[] };
  lamp?: { intensity: number; off: boolean };
  patch?: Patch;
}

export interface Fire {
  kind: "fire";
  time: number;
  shooter: string | null;
  target: string | null;
  from: Place;
  to: Place;
  speed: number;
  is_guided: boolean;
}

export interface Detonation {
  kind: "detonation";
  time: number;
  at: Place;
  hit: string | null;
  blast: number;
}

export type Effect = Fire | Detonation;
