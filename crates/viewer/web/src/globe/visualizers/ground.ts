// Visualizers for what lies on the ground: routes, areas, and paving.

import type { Paint } from "../../bodies/paint";
import type { VisualizerContext } from "../../elements/factory";
import { cssColour } from "../../elements/forces";
import type { LatLon, Vertex } from "../../stream/protocol";
import type { Body } from "../body";
import type { Decal, Picture, Stroke } from "../picture";
import {
  between,
  distance,
  geocentric,
  geodetic,
  levelPose,
  mix,
  type Place,
  travelled,
  turned,
  within,
  wrap,
} from "../space";
import { colourOr, type Draw, inkOf, isSeenItself, numberOr, type Prop } from "./prop";

const ARROW_PIXELS = 9;
const MOST_ARROWS = 200;
const PAINT = "#e8e8e0";
/** Seen along its length, a texture blurs. So from a seat this near, a runway is drawn as shapes too. */
const SHARP_RUNWAY_METRES = 6000;
const RUNWAY_PIECE_METRES = 100;
const MOST_RUNWAY_PIECES = 60;

export function vertexPlace(picture: Picture, vertex: Vertex): Place {
  const [latitude, longitude, altitude = 0, hasAltitude] = vertex;
  return hasAltitude ? [latitude, longitude, altitude] : picture.terrain.onGround(vertex);
}

/** Draws the lines, and keeps them for picking. */
function outlined(picture: Picture, body: Body, draw: () => void): void {
  const [ground, air] = [picture.groundLines.length, picture.lines.length];
  draw();
  picture.outlines.set(body, [...picture.groundLines.slice(ground), ...picture.lines.slice(air)]);
}

/** A leg is on the ground unless an end has an altitude. */
export const drawRoute: Draw = (picture, body, context) => {
  const points = context.object.points ?? [];
  const stroke = {
    colour: inkOf(context),
    opacity: 0.9,
    width: numberOr(context.definition.width, 2.2),
  };
  const before = [picture.groundLines.length, picture.lines.length] as const;
  outlined(picture, body, () => {
    for (let at = 1; at < points.length; at++) {
      const ends = [points[at - 1], points[at]] as [Vertex, Vertex];
      const [from, to] = [vertexPlace(picture, ends[0]), vertexPlace(picture, ends[1])];
      if (ends.some((end) => end[3])) {
        const pieces = Array.from({ length: 17 }, (_, index) => between(from, to, index / 16));
        picture.path(pieces.map(geocentric), stroke);
      } else {
        picture.drape(ends, stroke);
        if (points.length < MOST_ARROWS) arrow(picture, from, to, stroke);
      }
    }
  });
  // Its paint shows it, but a click must still find it.
  if (isSeenItself(picture, body, context))
    [picture.groundLines.length, picture.lines.length] = before;
};

function arrow(picture: Picture, from: Place, to: Place, stroke: Stroke): void {
  const tip = picture.terrain.onGround(between(from, to, 0.5));
  const size = ARROW_PIXELS / picture.view.pixelsPerMetre(geocentric(tip));
  if (distance(geocentric(from), geocentric(to)) < size * 6) return;
  const east = wrap(to[1] - from[1]) * Math.cos((tip[0] * Math.PI) / 180);
  const bearing = (Math.atan2(east, to[0] - from[0]) * 180) / Math.PI;
  picture.drape(
    [travelled(tip, bearing + 150, size), tip, travelled(tip, bearing - 150, size)],
    stroke,
  );
}

/** `fill` is the opacity of the inside. */
export function area(context: VisualizerContext): Prop {
  const { points = [], holes = [], id } = context.object;
  const rings = [points, ...holes];
  let decal: Decal | undefined;
  let paintedIn = "";
  return {
    draw(picture, body) {
      const colour = inkOf(context);
      const alpha = Math.round(
        255 * Math.min(Math.max(numberOr(context.definition.fill, 0.16), 0), 1),
      );
      const fill = cssColour(colour) + alpha.toString(16).padStart(2, "0");
      if (paintedIn !== fill) decal = decalOf(id, 9, [{ colour: fill, rings }]);
      paintedIn = fill;
      if (decal) picture.castOf(body).decals.push(decal);
      outlined(picture, body, () => {
        for (const ring of rings)
          picture.drape([...ring, ...ring.slice(0, 1)], { colour, opacity: 0.9, width: 2 });
      });
    },
    dispose() {},
  };
}

type Patch = [colour: string, aft: number, fore: number, left: number, right: number];

/** Markings, from the length and the width, in the order that they are painted. */
const PAVINGS: Record<
  string,
  { order: number; colour: number; marks(x: number, y: number): Patch[] }
> = {
  street: { order: 1, colour: 0x56575a, marks: (x) => dashes(x, 9, 3, 0.09) },
  apron: { order: 2, colour: 0x9b9a94, marks: (x, y) => dashes(x, 30, 0.4, y * 0.6, "#d9b83a") },
  taxiway: { order: 3, colour: 0x66676a, marks: (x) => [["#d9b83a", -x, x, 0.25, -0.25]] },
  runway: { order: 4, colour: 0x424347, marks: runwayMarks },
};

function dashes(
  half: number,
  every: number,
  length: number,
  halfWidth: number,
  colour = PAINT,
): Patch[] {
  const count = Math.min(Math.floor((2 * half) / every), 500);
  return Array.from({ length: Math.max(count, 0) }, (_, index) => {
    const middle = (index - (count - 1) / 2) * every;
    return [colour, middle - length / 2, middle + length / 2, halfWidth, -halfWidth];
  });
}

function runwayMarks(x: number, y: number): Patch[] {
  const marks = dashes(x - 70, 50, 30, 0.5);
  for (const side of [1, -1]) {
    marks.push([PAINT, -x, x, side * (y - 0.8), side * (y - 1.7)]);
    for (const end of x > 100 ? [1, -1] : []) {
      for (let out = 2; out < y - 4; out += 3.6)
        marks.push([PAINT, end * (x - 6), end * (x - 36), side * out, side * (out + 1.8)]);
      if (x > 500)
        marks.push([PAINT, end * (x - 300), end * (x - 350), side * y * 0.35, side * y * 0.62]);
    }
  }
  return marks;
}

/** `paving` is `runway`, `taxiway`, `apron` or `street`. */
export function paving({ object, definition }: VisualizerContext): Prop {
  let decal: Decal | undefined;
  let shapes: Paint[] = [];
  let paintedFor = "";
  const paint = (body: Body, x: number, y: number) => {
    const name = String(definition.paving);
    const { order, colour, marks } = (
      Object.hasOwn(PAVINGS, name) ? PAVINGS[name] : PAVINGS.apron
    ) as (typeof PAVINGS)[string];
    const pose = turned(levelPose(body.place), body.heading);
    const corner = (forward: number, left: number) => geodetic(within(pose, [forward, left, 0]));
    const patches: Patch[] = [
      [cssColour(colourOr(definition.colour, colour)), -x, x, y, -y],
      ...marks(x, y),
    ];
    const fills = patches.map(([colour, aft, fore, left, right]) => ({
      colour,
      rings: [[corner(aft, left), corner(fore, left), corner(fore, right), corner(aft, right)]],
    }));
    shapes = name === "runway" ? patches.map((patch, index) => shapeOf(patch, index, corner)) : [];
    return decalOf(object.id, order, fills);
  };
  return {
    draw(picture, body) {
      const { length = 0, width = 0 } = object.traits.structure ?? {};
      const state = [body.place[0], body.place[1], body.heading, length, width].join();
      if (state !== paintedFor) decal = paint(body, length / 2, width / 2);
      paintedFor = state;
      const away = distance(picture.view.eye, body.pose.origin) - length / 2;
      if (picture.isFromSeat && away < SHARP_RUNWAY_METRES) picture.paints.push(...shapes);
      if (decal) picture.castOf(body).decals.push(decal);
    },
    dispose() {},
  };
}

/** It is cut into pieces, so that it follows the ground. */
function shapeOf(
  [colour, aft, fore, left, right]: Patch,
  index: number,
  corner: (forward: number, left: number) => Place,
): Paint {
  const pieces = Math.min(
    Math.ceil(Math.abs(fore - aft) / RUNWAY_PIECE_METRES),
    MOST_RUNWAY_PIECES,
  );
  const polygons = Array.from({ length: pieces }, (_, piece) => {
    const [from, to] = [mix(aft, fore, piece / pieces), mix(aft, fore, (piece + 1) / pieces)];
    return [[corner(from, left), corner(to, left), corner(to, right), corner(from, right)]];
  });
  return { colour: colourOr(colour, 0), layer: -1, order: [index, 0], polygons };
}

let decalsMade = 0;

export function decalOf(id: string, order: number, fills: Decal["fills"]): Decal | undefined {
  const ring: readonly LatLon[] = fills.flatMap(({ rings }) => rings[0] ?? []);
  const [first] = ring;
  if (!first) return undefined;
  const bounds = { south: 90, north: -90, west: Infinity, east: -Infinity };
  for (const [latitude, longitude] of ring) {
    const unwrapped = first[1] + wrap(longitude - first[1]);
    bounds.south = Math.min(bounds.south, latitude);
    bounds.north = Math.max(bounds.north, latitude);
    bounds.west = Math.min(bounds.west, unwrapped);
    bounds.east = Math.max(bounds.east, unwrapped);
  }
  [bounds.west, bounds.east] = [wrap(bounds.west), wrap(bounds.east)];
  return { key: `${id} ${decalsMade++}`, order, bounds, fills };
}
