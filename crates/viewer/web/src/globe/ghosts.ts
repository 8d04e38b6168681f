// A kept branch's entities in 3D.

import type { Elements } from "../elements/elements";
import type { GhostState } from "../history/api";
import type { Ghost } from "../history/ghosts";
import { Body, type States } from "./body";
import type { Picture } from "./picture";
import { drawGhostModel } from "./visualizers/solids";

/** Adds each ghost that may be in the picture, with a clear model where the mode has models. */
export function drawGhosts(
  picture: Picture,
  ghosts: Ghost[],
  elements: Elements,
  modelSet: string,
  now: number,
): void {
  for (const ghost of ghosts) {
    const { state } = ghost;
    const body = new Body(objectOf(state), statesOf(ghost, now));
    body.settle(now, picture.terrain);
    // A robot's type would give it a vehicle's model, so it gets only a symbol.
    const isRobot = elements.truth(state.id)?.traits.body !== undefined;
    const parts = isRobot ? [] : elements.catalogue.partsFor(body.object);
    const part = parts.find((it) => it.modelSet === modelSet && it.definition.kind === "model");
    if (part) drawGhostModel(picture, body, part.definition);
    picture.ghosts.push({ state, body });
  }
}

/** It is in no mirror, and so has neither key nor slot. */
function objectOf(state: GhostState) {
  return { ...state, kind: "entity", key: -1, slot: 0, traits: {} };
}

function statesOf(ghost: Ghost, now: number): States {
  const { place, heading, pitch, roll } = ghost.stanceAt(now);
  return {
    latitude: () => place[0],
    longitude: () => place[1],
    altitude: () => place[2],
    heading: () => heading,
    pitch: () => pitch,
    roll: () => roll,
    speed: () => ghost.state.speed,
    damage: () => ghost.state.damage,
  };
}
