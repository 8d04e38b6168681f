// Visualizers that give an object a body: models and markers.

import type { VisualizerDefinition } from "../../elements/definitions";
import type { VisualizerContext } from "../../elements/factory";
import { forceColour } from "../../elements/forces";
import { displayName, printable } from "../../elements/names";
import type { Body } from "../body";
import { drawBurning, drawWake } from "../effects";
import type { Model, ModelPart } from "../models/shape";
import type { Look, Picture } from "../picture";
import { clamp, distance, moved, type Pose, scale, scatter, stretched, turned } from "../space";
import { colourOr, type Draw, numberOr, opacityOf } from "./prop";

const LIVERIES = new Map([
  ["friendly", 0x66754f],
  ["opposing", 0xb39b6c],
  ["neutral", 0xe4e4de],
]);
const PLASTERS = [0xece3d0, 0xe6cfa8, 0xf1eee6, 0xdfbfa4, 0xd5d3c8];
const SOOT = { none: 0, slight: 0.2, moderate: 0.45, destroyed: 0.93 };
const GHOST_LOOK: Look = {
  livery: 0xffffff,
  marking: 0xffffff,
  tint: 0xd4c4ff,
  opacity: 0.24,
  isUnlit: true,
  soot: 0,
};
const LEAST_PIXELS = 0.35;
const HIGHEST_SHADOW = 150;
const GEAR_HEIGHT = 30;
/** How far wheels rise before they are gone. */
const GEAR_TRAVEL = 1.2;
/** Degrees a second. Slower than life, so that blades are seen to turn and do not strobe. */
const SPINS = { rotor: -800, "tail-rotor": 1500, propeller: 1700, radar: 140 };

/** `model` names a stock model. `file` is glTF, with `scale`; the stock model stands in for it. */
export const drawModel: Draw = (picture, body, context) => {
  const { definition, object } = context;
  const { view } = picture;
  const isPerson = object.type.startsWith("3:");
  const isDestroyed = body.damage === "destroyed";
  const { model, size } = fitModel(picture, body, definition);
  // Where a force last saw something, there is only a symbol.
  if (object.is_last_seen) return;
  // An aircraft's cockpit is drawn in its place.
  if ((isPerson || object.type.startsWith("1:2:")) && body.isViewpoint) return;

  const isRuin = isDestroyed && object.kind === "static";
  let pose = stretched(body.pose, [size, size, isRuin ? size * 0.35 : size]);
  if (isDestroyed && body.isAfloat) pose = turned(moved(pose, [0, 0, -model.top / 8]), 0, 4, 20);
  if (isDestroyed && isPerson) pose = body.floor;
  place(picture, body, model, pose, lookOf(picture, body, context));

  const canBurn = !isPerson && !object.type.startsWith("2:");
  if (canBurn && (isDestroyed || body.damage === "moderate"))
    drawBurning(picture, body, isDestroyed);
  const isNear = view.pixelsPerMetre(pose.origin) * body.radius > 3;
  if (canBurn && isNear && object.clamped && body.speed > 1) drawWake(picture, body);
};

export function drawGhostModel(picture: Picture, body: Body, definition: VisualizerDefinition) {
  const { model, size } = fitModel(picture, body, definition);
  const look = body.damage === "destroyed" ? { ...GHOST_LOOK, tint: 0x584a80 } : GHOST_LOOK;
  place(picture, body, model, stretched(body.pose, [size, size, size]), look);
}

/** Chooses a body's model, and gives the body its measures. */
function fitModel({ library }: Picture, body: Body, definition: VisualizerDefinition) {
  const { structure, posture } = body.object.traits;
  const isFallen = body.object.type.startsWith("3:") && body.damage === "destroyed";
  const loaded = typeof definition.file === "string" ? library.modelIn(definition.file) : undefined;
  const name = typeof definition.model === "string" ? definition.model : "crate";
  const model = loaded ?? library.named(name, structure, isFallen ? "prone" : posture);
  const size = loaded || definition.file === undefined ? numberOr(definition.scale, 1) : 1;
  body.model =
    size === 1
      ? model
      : {
          ...model,
          radius: model.radius * size,
          top: model.top * size,
          eye: scale(model.eye, size),
        };
  return { model, size };
}

export const drawMarker: Draw = (picture, body, context) => {
  const { marker, appearance } = context.object.traits;
  if (!marker) return;
  const look = { ...lookOf(picture, body, context), isUnlit: marker.unlit, floor: undefined };
  if (marker.shape === "text") {
    const text = appearance?.label ? printable(appearance.label) : displayName(context.object);
    picture.captions.push({
      body,
      at: body.pose.origin,
      text,
      colour: look.tint,
      height: marker.height,
    });
    return;
  }
  body.model = picture.library.named(marker.shape, marker);
  // A flat marker on the ground would otherwise be half inside it.
  const isFlat = marker.shape === "disc" || marker.shape === "ring";
  const lift = 0.03 + distance(body.pose.origin, picture.view.eye) * 0.0005;
  const pose = isFlat && body.height < 0.05 ? moved(body.floor, [0, 0, lift]) : body.pose;
  place(picture, body, body.model, pose, look);
};

function lookOf(picture: Picture, body: Body, { object, definition }: VisualizerContext): Look {
  const { appearance } = object.traits;
  const plaster = () =>
    PLASTERS[
      Math.floor(scatter(Math.round((body.place[0] + body.place[1]) * 1e6)) * PLASTERS.length)
    ];
  const livery = object.kind === "static" ? plaster() : LIVERIES.get(object.force);
  return {
    livery: colourOr(definition.livery, livery ?? 0x8b9089),
    marking: forceColour(object.force),
    tint: colourOr(appearance?.colour, 0xffffff),
    opacity: opacityOf(appearance?.colour),
    isUnlit: false,
    soot: SOOT[body.damage],
    picture: appearance?.texture ? picture.library.pictureIn(appearance.texture) : undefined,
    floor: body.height < HIGHEST_SHADOW && body.height >= 0 ? body.floor : undefined,
  };
}

function place(picture: Picture, body: Body, model: Model, pose: Pose, look: Look): void {
  const { view } = picture;
  picture.usedModels.add(model);
  if (view.pixelsPerMetre(pose.origin) * body.radius < LEAST_PIXELS) return;
  // Its shadow may be in the picture when it is not.
  if (!view.sees(pose.origin, body.radius * 3 + (look.floor ? body.height * 2 : 0))) return;
  picture.nearest = Math.min(picture.nearest, distance(pose.origin, view.eye) - body.radius);
  const poses: Pose[] = [];
  for (const part of model.parts) {
    const carrier = poses[part.parent ?? -1] ?? pose;
    const posed = part.name === "body" ? carrier : articulate(carrier, part, body, picture.time);
    poses.push(posed);
    const isStowed = part.name === "gear" && gearOf(body) === 0;
    if (part.mesh.positions.length > 0 && !isStowed)
      picture.castOf(body).solids.push({ mesh: part.mesh, pose: posed, look });
  }
}

/** From 0, up, to 1. An aircraft that does not say has it down near the ground. */
function gearOf({ object, height }: Body): number {
  const reported = object.traits.parts?.find((part) => part.name === "gear");
  return reported ? clamp(reported.extension, 0, 1) : Number(height < GEAR_HEIGHT);
}

function articulate(carrier: Pose, { name, pivot }: ModelPart, body: Body, time: number): Pose {
  if (name === "gear") return moved(carrier, [0, 0, (1 - gearOf(body)) * GEAR_TRAVEL]);
  const parts = body.object.traits.parts ?? [];
  const reported =
    parts.find((part) => part.name === name) ??
    (name === "gun" ? parts.find((part) => part.name === "launcher") : undefined);
  let [azimuth, elevation, rotation] = [
    reported?.azimuth ?? 0,
    reported?.elevation ?? 0,
    reported?.rotation ?? 0,
  ];
  const isDestroyed = body.damage === "destroyed";
  const isRunning = !isDestroyed && (name === "radar" || body.height > 0.5 || body.speed > 0.3);
  const clock = isRunning ? time + body.object.slot : 0;
  if (name === "rotor" || name === "radar") azimuth += (SPINS[name] * clock) % 360;
  else if (name === "tail-rotor") elevation += (SPINS[name] * clock) % 360;
  else if (name === "propeller") rotation += (SPINS[name] * clock) % 360;
  else if (name === "gun" && isDestroyed) elevation = -7;
  else if (name === "left-leg" || name === "right-leg") {
    const stride = Math.min(body.speed * 18, 40) * Math.sin(clock * (body.speed > 2.2 ? 10 : 6));
    elevation += name === "left-leg" ? stride : -stride;
  }
  const joint = turned(moved(carrier, pivot), azimuth, elevation, rotation);
  return moved(joint, [(reported?.extension ?? 0) - pivot[0], -pivot[1], -pivot[2]]);
}
