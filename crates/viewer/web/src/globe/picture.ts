// One frame of the 3D view as plain data. Visualizers write it, and the renderer draws it.

import type { Paint } from "../bodies/paint";
import type { GhostState } from "../history/api";
import type { MirroredObject } from "../state/mirror";
import type { Bounds, LatLon } from "../stream/protocol";
import type { Body } from "./body";
import type { Library } from "./models/library";
import type { Mesh, Model } from "./models/shape";
import { between, distance, geocentric, type Place, type Pose, type Vec } from "./space";
import type { StandIn } from "./stand-in";
import type { Terrain } from "./terrain/terrain";
import type { Tile } from "./terrain/tile";
import type { View } from "./view";

export const LAYERS = ["sky", "terrain", "statics", "moving", "cockpit"] as const;
export type Layer = (typeof LAYERS)[number];

/** Colours are 0xRRGGBB. */
export interface Look {
  livery: number;
  marking: number;
  tint: number;
  opacity: number;
  isUnlit: boolean;
  /** From 0 to 1. */
  soot: number;
  picture?: ImageBitmap;
  /** The ground that its shadow falls on. */
  floor?: Pose;
}

export interface Solid {
  mesh: Mesh;
  pose: Pose;
  look: Look;
}

export interface Stroke {
  colour: number;
  opacity: number;
  /** Pixels. */
  width: number;
}

export interface Line {
  from: Vec;
  to: Vec;
  stroke: Stroke;
}

/** A soft round patch that faces the eye: smoke, dust or fire. */
export interface Puff {
  at: Vec;
  radius: number;
  colour: number;
  opacity: number;
  /** 0 for smoke, which is lit, and 1 for fire, which gives light. */
  glow: number;
  seed: number;
  /** It lies level, as foam does, and does not face the eye. */
  isFlat?: boolean;
}

/** Paint on the ground. It is drawn into the terrain's own texture, so it lies on it exactly. */
export interface Decal {
  /** Differs whenever the paint does. */
  key: string;
  /** Higher ones are painted later. */
  order: number;
  bounds: Bounds;
  fills: { colour: string; rings: readonly (readonly LatLon[])[] }[];
}

/** A symbol or a pin, of a fixed size on the screen. */
export interface Badge {
  body: Body;
  at: Vec;
  symbol?: string;
  /** Against the map's symbols. */
  size: number;
}

export interface Caption {
  body: Body;
  at: Vec;
  text: string;
  colour?: number;
  /** It has a place of its own, and does not go beside its object's symbol. */
  isOffset?: boolean;
  /** Of the letters, in metres, for text that is a thing in the world. */
  height?: number;
}

export class Cast {
  readonly solids: Solid[] = [];
  readonly decals: Decal[] = [];
}

const MOST_LINES = 40_000;
const MOST_PUFFS = 6000;
/** A draped line is cut until each piece is this small against its distance. */
const PIECE_ANGLE = 0.025;

export class Picture {
  tiles: Tile[] = [];
  standIn: StandIn | undefined;
  /** Somebody may be steering by it. */
  isFromSeat = false;
  readonly statics = new Cast();
  readonly moving = new Cast();
  /** They lie on the ground, under all that stands on it. */
  readonly groundLines: Line[] = [];
  readonly lines: Line[] = [];
  /** They show through everything. */
  readonly signs: Line[] = [];
  /** Too fine for the terrain's own texture. */
  readonly paints: Paint[] = [];
  /** The boxes that hold the shapes of bodies, for picking. */
  readonly pieces: { body: Body; pose: Pose; half: Vec }[] = [];
  /** The middle of the gridded floor, if there is one. */
  floor: Vec | undefined;
  readonly puffs: Puff[] = [];
  readonly badges: Badge[] = [];
  readonly captions: Caption[] = [];
  readonly ghosts: { state: GhostState; body: Body }[] = [];
  readonly usedModels = new Set<Model>();
  /** The line or outline of each route and area, as drawn. */
  readonly outlines = new Map<Body, Line[]>();
  /** No solid is nearer than this, so nothing is lost by clipping there. */
  nearest = Infinity;

  constructor(
    readonly view: View,
    readonly terrain: Terrain,
    readonly library: Library,
    /** Simulated seconds. */
    readonly time: number,
    readonly sun: Vec,
    /** Another object by its id, as it is drawn. */
    readonly bodyOf: (id: string | null | undefined) => Body | undefined,
    /** Those of a unit's members that are in range. */
    readonly membersOf: (unit: string) => Body[],
    /** Where an object that has a body is drawn. */
    readonly poses: (object: MirroredObject) => Pose,
  ) {}

  castOf(body: Body): Cast {
    return body.object.kind === "static" ? this.statics : this.moving;
  }

  line(from: Vec, to: Vec, stroke: Stroke): void {
    if (this.lines.length < MOST_LINES) this.lines.push({ from, to, stroke });
  }

  path(points: readonly Vec[], stroke: Stroke): void {
    for (let at = 1; at < points.length; at++)
      this.line(points[at - 1] as Vec, points[at] as Vec, stroke);
  }

  /** A line that follows the drawn ground, more closely where it is nearer. */
  drape(points: readonly LatLon[], stroke: Stroke): void {
    const { view, terrain, groundLines } = this;
    const cut = (start: Place, end: Place, from: Vec, to: Vec, depth: number) => {
      const size = distance(from, to);
      // The ground between the ends may be a hill, which the wider ball allows for.
      if (!view.sees(from, size * 1.5) || groundLines.length >= MOST_LINES) return;
      const away = Math.min(distance(from, view.eye), distance(to, view.eye));
      if (depth === 0 || size < Math.max(away * PIECE_ANGLE, 0.5)) {
        groundLines.push({ from, to, stroke });
        return;
      }
      const middle = terrain.onGround(between(start, end, 0.5));
      const at = geocentric(middle);
      cut(start, middle, from, at, depth - 1);
      cut(middle, end, at, to, depth - 1);
    };
    const places = points.map((point) => terrain.onGround(point));
    const corners = places.map(geocentric);
    for (let at = 1; at < places.length; at++) {
      cut(
        places[at - 1] as Place,
        places[at] as Place,
        corners[at - 1] as Vec,
        corners[at] as Vec,
        18,
      );
    }
  }

  foam(at: Vec, radius: number, opacity: number, seed: number): void {
    if (this.puffs.length >= MOST_PUFFS || !this.view.sees(at, radius)) return;
    this.puffs.push({ at, radius, colour: 0xffffff, opacity, glow: 0, seed, isFlat: true });
  }

  puff(at: Vec, radius: number, colour: number, opacity: number, glow: number, seed: number): void {
    if (this.puffs.length >= MOST_PUFFS || opacity <= 0 || !this.view.sees(at, radius)) return;
    this.puffs.push({ at, radius, colour, opacity, glow, seed });
  }
}
