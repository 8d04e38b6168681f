// Symbols, labels, and the visual types that explain what an object is doing.

import type { VisualizerContext } from "../../elements/factory";
import { displayName, printable } from "../../elements/names";
import { symbolCode } from "../../elements/visualizers";
import type { Vertex } from "../../stream/protocol";
import type { Fire } from "../../stream/traits";
import type { Body } from "../body";
import { beamArcs, beamVolume } from "../models/markers";
import type { Picture } from "../picture";
import {
  along,
  clamp,
  distance,
  geocentric,
  type Place,
  stretched,
  travelled,
  turned,
  type Vec,
  within,
} from "../space";
import { vertexPlace } from "./ground";
import { colourOr, type Draw, inkOf, isSeenItself, numberOr, type Prop } from "./prop";

/** A route or an area that looks smaller than this is not named. */
const LEAST_NAMED_PIXELS = 40;
const FIRE_LINE_SECONDS = 4;
const MOST_CONTACT_LINES = 40;

/** Just over its roof. */
function overhead(body: Body): Vec {
  return geocentric([body.place[0], body.place[1], body.place[2] + body.top]);
}

function middle(body: Body): Vec {
  return along(body.pose.origin, body.pose.z, body.top * 0.45);
}

/** Roughly, from a few of its points. */
function spanInPixels(picture: Picture, points: readonly Vertex[]): number {
  const [start, ...others] = [0, 0.5, 1].map((share) =>
    geocentric(vertexPlace(picture, points[Math.ceil((points.length - 1) * share)] as Vertex)),
  ) as [Vec, Vec, Vec];
  return Math.max(...others.map((at) => distance(start, at) * picture.view.pixelsPerMetre(at)));
}

/** With `until`, the symbol gives way to the model once that is so many pixels long. */
export const drawSymbol: Draw = (picture, body, { object, definition }) => {
  const pixels = picture.view.pixelsPerMetre(body.pose.origin) * body.radius * 2;
  if (body.isSubject || (!object.is_last_seen && pixels > numberOr(definition.until, Infinity)))
    return;
  const symbol = symbolCode(object.symbol, body.damage);
  picture.badges.push({ body, at: overhead(body), symbol, size: numberOr(definition.size, 1) });
};

export const drawPin: Draw = (picture, body, context) => {
  if (isSeenItself(picture, body, context)) return;
  picture.badges.push({ body, at: body.pose.origin, size: 1 });
};

export const drawLabel: Draw = (picture, body, { object, definition }) => {
  const { appearance, marker } = object.traits;
  if (appearance?.show_label === false || body.isSubject || marker?.shape === "text") return;
  // Decorations and buildings are named only when someone has given them a label.
  if (definition.onlyIfGiven === true && !appearance?.label) return;
  const { forward = 0, right = 0, up = 0 } = appearance?.label_offset ?? {};
  const points = object.kind === "route" || object.kind === "area" ? (object.points ?? []) : [];
  const vertex = points[Math.floor(points.length / 2)];
  if (vertex && spanInPixels(picture, points) < LEAST_NAMED_PIXELS) return;
  const usual = vertex ? geocentric(vertexPlace(picture, vertex)) : overhead(body);
  const isOffset = Boolean(forward || right || up);
  const at = isOffset ? within(body.pose, [forward, -right, up]) : usual;
  const text = appearance?.label ? printable(appearance.label) : displayName(object);
  picture.captions.push({ body, at, text, isOffset });
};

/** Forward is red, right green and up blue. With `onlyIfAsked`, the appearance decides. */
export const drawAxes: Draw = (picture, body, { object, definition }) => {
  if (definition.onlyIfAsked === true && !object.traits.appearance?.show_axes) return;
  const { origin, x, y, z } = body.pose;
  const length = Math.max(body.radius * 1.4, 28 / picture.view.pixelsPerMetre(origin));
  for (const [axis, by, colour] of [
    [x, 1, 0xff4d4d],
    [y, -1, 0x4dff6a],
    [z, 1, 0x4d8dff],
  ] as const) {
    picture.line(origin, along(origin, axis, by * length), { colour, opacity: 1, width: 2.2 });
  }
};

/** To where it will be in `seconds`, if it goes where it points. */
export const drawVelocity: Draw = (picture, body, { definition }) => {
  if (body.speed < Math.min(0.2, body.radius / 4 || 1)) return;
  const from = middle(body);
  const length = body.radius + body.speed * numberOr(definition.seconds, 5);
  const tip = along(from, body.pose.x, length);
  const stroke = { colour: colourOr(definition.colour, 0xffffff), opacity: 0.9, width: 1.6 };
  const barb = Math.min(length / 4, 8 / picture.view.pixelsPerMetre(tip));
  const side = (by: number) => along(along(tip, body.pose.x, -barb), body.pose.y, (by * barb) / 2);
  picture.line(from, tip, stroke);
  picture.path([side(1), tip, side(-1)], stroke);
};

export const drawHeightLine: Draw = (picture, body, context) => {
  if (body.height < 2) return;
  const stroke = { colour: inkOf(context), opacity: 0.7, width: 1.2 };
  picture.line(body.pose.origin, body.floor.origin, stroke);
  picture.drape(ring(body.place, 4 / picture.view.pixelsPerMetre(body.floor.origin), 10), stroke);
};

function ring(centre: Place, radius: number, sides = 72): Place[] {
  return Array.from({ length: sides + 1 }, (_, at) =>
    travelled(centre, (360 * at) / sides, radius),
  );
}

export const drawRings: Draw = (picture, body, context) => {
  for (const { label, radius, colour: written } of context.object.traits.rings ?? []) {
    const colour = colourOr(written, inkOf(context));
    picture.drape(ring(body.place, radius), { colour, opacity: 0.6, width: 1.3 });
    const at = geocentric(picture.terrain.onGround(travelled(body.place, 0, radius)));
    if (label) picture.captions.push({ body, at, text: printable(label), colour });
  }
};

export const drawBeams: Draw = (picture, body, context) => {
  const colour = inkOf(context);
  const opacity = numberOr(context.definition.opacity, 0.035);
  const look = { livery: 0, marking: 0, tint: colour, opacity, isUnlit: true, soot: 0 };
  for (const beam of context.object.traits.beams ?? []) {
    // Whole degrees, so that beams of nearly one shape share a mesh.
    const [width, height] = [
      clamp(Math.round(beam.width), 1, 360),
      clamp(Math.round(beam.height), 1, 180),
    ];
    const elevation = Math.round(beam.elevation);
    const aimed = turned({ ...body.pose, origin: middle(body) }, beam.azimuth);
    const pose = stretched(aimed, [beam.range, beam.range, beam.range]);
    const volume = picture.library.keep(`beam ${width} ${height} ${elevation}`, () =>
      beamVolume(width, height, elevation),
    );
    picture.usedModels.add(volume);
    for (const { mesh } of volume.parts) picture.moving.solids.push({ mesh, pose, look });
    const arcs = beamArcs(width, height, elevation).map((arc) => arc.map((at) => within(pose, at)));
    const stroke = { colour, opacity: 0.55, width: 1.2 };
    for (const arc of [arcs[0], arcs[arcs.length >> 1], arcs.at(-1)])
      picture.path(arc ?? [], stroke);
    for (const end of width < 360 ? [0, -1] : []) {
      picture.path([pose.origin, ...arcs.map((arc) => arc.at(end) as Vec), pose.origin], stroke);
    }
  }
};

export const drawContacts: Draw = (picture, body, context) => {
  const stroke = { colour: inkOf(context), opacity: 0.35, width: 1 };
  for (const id of context.object.traits.contacts?.slice(0, MOST_CONTACT_LINES) ?? []) {
    const other = picture.bodyOf(id);
    if (other) picture.line(middle(body), middle(other), stroke);
  }
};

/** From a unit to each of its members. */
export const drawCommandLine: Draw = (picture, body, context) => {
  const stroke = { colour: inkOf(context), opacity: 0.5, width: 1.2 };
  for (const member of picture.membersOf(context.object.id))
    picture.line(body.pose.origin, middle(member), stroke);
};

export const drawExtent: Draw = (picture, body, context) => {
  const extent = context.object.traits.strength?.extent ?? 0;
  if (extent > 0)
    picture.drape(ring(body.place, extent, 48), {
      colour: inkOf(context),
      opacity: 0.7,
      width: 1.5,
    });
};

/** To what it is engaging, and more boldly for a few seconds after each shot. */
export function fireLine(context: VisualizerContext): Prop {
  let last: Fire | undefined;
  return {
    effect(effect) {
      if (effect.kind === "fire") last = effect;
    },
    draw(picture, body) {
      const colour = inkOf(context);
      const target = picture.bodyOf(context.object.traits.engaging);
      if (target) picture.line(middle(body), middle(target), { colour, opacity: 0.45, width: 1.2 });
      const left = last ? 1 - (picture.time - last.time) / FIRE_LINE_SECONDS : 0;
      if (!last || left <= 0) return;
      const to = geocentric([last.to[0], last.to[1], last.to[2] ?? 0]);
      picture.line(middle(body), to, { colour, opacity: Math.min(left, 1), width: 2.4 });
    },
    dispose() {},
  };
}
