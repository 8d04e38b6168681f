// The 3D visualizers of bodies, lamps, paint and workings.

import { spanOf } from "../elements/building";
import { cssColour } from "../elements/forces";
import { LEGIBLE_PIXELS } from "../elements/scene";
import type { Decal, Look, Picture } from "../globe/picture";
import {
  distance,
  dot,
  geocentric,
  moved,
  type Pose,
  stretched,
  subtract,
  type Vec,
} from "../globe/space";
import { decalOf } from "../globe/visualizers/ground";
import { colourOr, type Draw, opacityOf } from "../globe/visualizers/prop";
import type { Piece, Working } from "../stream/traits";
import { bodyReachAlong, wholeReach } from "./measures";
import { meshOf, type Primitive } from "./meshes";
import { type Paint, paintOf } from "./paint";
import { poseOfPiece } from "./turns";
import { linesOf } from "./workings";

const LEAST_PIXELS = 0.35;
const HIGHEST_SHADOW = 150;
const WRECK_SOOT = 0.8;
const PLAIN: Look = { livery: 0, marking: 0, tint: 0xffffff, opacity: 1, isUnlit: false, soot: 0 };
export const LAMP = { radius: 0.02, colour: 0xffe27a, onColour: 0xfffbe6, offColour: 0x33322e };
/** Radii of the glow, against the lamp's. */
const GLOWS = [1.25, 1.55, 1.9, 2.3, 2.8, 3.4];
/** Paint that is larger than this goes into the terrain's own texture, which is too coarse for the rest. */
const LARGEST_AREA_METRES = 20;
const WIDEST_LINE_METRES = 1;
/** Over paving, and under the tint of areas. */
const DECAL_ORDER = 5;

export const drawBody: Draw = (picture, body, { object, mirror }) => {
  const { body: solid, appearance } = object.traits;
  if (!solid) return;
  const { view } = picture;
  const { pose } = body;
  const radius = wholeReach(object, mirror);
  const scale = view.pixelsPerMetre(pose.origin);
  const up = body.floor.z;
  let top = bodyReachAlong(object, pose, up);
  for (const part of mirror.solids.partsOf(object)) {
    const own = picture.poses(part);
    top = Math.max(top, dot(subtract(own.origin, pose.origin), up) + bodyReachAlong(part, own, up));
  }
  body.model = { parts: [], radius, top, eye: [0, 0, top + radius * 0.2] };
  // Its shadow may be in the picture when it is not.
  if (
    scale * solid.reach < LEAST_PIXELS ||
    !view.sees(pose.origin, solid.reach * 3 + body.height * 2)
  )
    return;
  picture.nearest = Math.min(picture.nearest, distance(pose.origin, view.eye) - solid.reach);
  const texture = appearance?.texture ? picture.library.pictureIn(appearance.texture) : undefined;
  for (const piece of solid.shapes) {
    const colour = piece.colour ?? appearance?.colour;
    const look = {
      ...PLAIN,
      tint: colourOr(colour, PLAIN.tint),
      opacity: opacityOf(colour),
      soot: body.damage === "destroyed" ? WRECK_SOOT : 0,
      picture: piece.colour ? undefined : texture,
      floor: body.height < HIGHEST_SHADOW ? body.floor : undefined,
    };
    const own = poseOfPiece(pose, piece);
    drawPiece(picture, piece, own, look, scale);
    picture.pieces.push({ body, pose: own, half: piece.half });
  }
};

function drawPiece(
  picture: Picture,
  { shape, half }: Piece,
  pose: Pose,
  look: Look,
  scale: number,
): void {
  const [radius, length] = half;
  const put = (primitive: Primitive, at: Pose, size: Vec) =>
    picture.moving.solids.push({
      mesh: meshOf(primitive, 2 * radius * scale),
      pose: stretched(at, size),
      look,
    });
  if (shape !== "capsule") {
    put(shape, pose, half);
    return;
  }
  put("cylinder", pose, [radius, length - radius, radius]);
  for (const end of [-1, 1])
    put("sphere", moved(pose, [0, end * (length - radius), 0]), [radius, radius, radius]);
}

export const drawLamp: Draw = (picture, body, { object }) => {
  const { lamp, marker, appearance, body: solid } = object.traits;
  if (!lamp) return;
  const { view } = picture;
  const radius = marker ? marker.length / 2 : LAMP.radius;
  if (!solid) body.model = { parts: [], radius, top: radius, eye: [0, 0, radius * 5] };
  const pixels = 2 * radius * view.pixelsPerMetre(body.pose.origin);
  if (pixels < LEAST_PIXELS || body.isViewpoint) return;
  picture.nearest = Math.min(picture.nearest, distance(body.pose.origin, view.eye) - radius * 4);
  const ball = (times: number, look: Partial<Look>) => {
    const pose = stretched(body.pose, [radius * times, radius * times, radius * times]);
    picture.moving.solids.push({
      mesh: meshOf("sphere", pixels * times),
      pose,
      look: { ...PLAIN, ...look },
    });
  };
  if (lamp.off || lamp.intensity === 0) {
    ball(1, { tint: LAMP.offColour, floor: body.floor });
    return;
  }
  ball(1, { tint: LAMP.onColour, isUnlit: true });
  const tint = solid ? LAMP.colour : colourOr(appearance?.colour, LAMP.colour);
  for (const times of GLOWS) ball(times, { tint, isUnlit: true, opacity: 0.34 / times ** 2 });
};

const decals = new WeakMap<Paint, Decal | undefined>();

export const drawPatch: Draw = (picture, body, { object, mirror }) => {
  const paint = paintOf(object, [mirror.latitude(object.slot), mirror.longitude(object.slot)]);
  if (!paint) return;
  if (!decals.has(paint)) {
    const corners = (object.points ?? []).map(([north, east]) => geocentric([north, east, 0]));
    const isLarge =
      object.kind === "area"
        ? corners.some((corner) => distance(corner, corners[0] ?? corner) > LARGEST_AREA_METRES)
        : (object.traits.patch?.width ?? 0) > WIDEST_LINE_METRES;
    const fills = paint.polygons.map((rings) => ({ colour: cssColour(paint.colour), rings }));
    const order = DECAL_ORDER + paint.layer + 1 - 1 / (1 + paint.order[0]);
    decals.set(paint, isLarge ? decalOf(object.id, order, fills) : undefined);
  }
  const decal = decals.get(paint);
  if (decal) picture.castOf(body).decals.push(decal);
  else picture.paints.push(paint);
};

export function drawWorkings(working: Working): Draw {
  return (picture, body, { object, mirror }) => {
    const scale = picture.view.pixelsPerMetre(body.pose.origin);
    const whole = mirror.solids.ownerOf(object) ?? object;
    if (working !== "rays" && spanOf(whole) * scale < LEGIBLE_PIXELS) return;
    // Joints and contacts lie inside and under things, so they are drawn over them.
    const lines = working === "rays" ? picture.lines : picture.signs;
    lines.push(...linesOf(working, mirror.solids.rowsOf(object, working), body.pose, 1 / scale));
  };
}
