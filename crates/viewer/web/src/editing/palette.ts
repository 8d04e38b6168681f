import type { Place } from "../stream/protocol";
import type { Command, Definition } from "./api";
import { written } from "./geometry";

/** Metres above the ground at which aircraft are placed. */
const FLYING_HEIGHT = 300;
/** How the types of parts begin. They come with their robots. */
const ROBOT_PART = "20:0:0:1:";
const GROUPS = ["Ground", "Air", "Sea", "People", "Units"];

/** The second field of a DIS type is its domain. */
export function flies(type: string): boolean {
  return /^(unit:)?\d+:2:/.test(type);
}

export function titleOf({ path }: Definition): string {
  return capitalised(path.split(/[:.]/).at(-1) ?? path);
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).replace(/[-_]/g, " ");
}

/** What can be placed and has all the words, by the folder that it is in. */
export function grouped(definitions: Definition[], search: string): [string, Definition[]][] {
  const words = search.toLowerCase().split(/\s+/);
  const groups = new Map<string, Definition[]>(GROUPS.map((title) => [title, []]));
  for (const definition of definitions) {
    const text = `${definition.path} ${definition.description ?? ""}`.toLowerCase();
    const isShape = ["waypoint", "route", "area"].includes(definition.kind);
    if (
      isShape ||
      definition.type.startsWith(ROBOT_PART) ||
      !words.every((word) => text.includes(word))
    )
      continue;
    const title = capitalised(definition.path.split(/[:.]/).at(-2) ?? "");
    groups.set(title, [...(groups.get(title) ?? []), definition]);
  }
  return [...groups].filter(([, members]) => members.length > 0);
}

export function placement({ path, kind, type }: Definition, force: string, place: Place): Command {
  const hasSide = kind === "entity" || kind === "unit";
  const at = { ...written(place), ...(hasSide && flies(type) && { agl: FLYING_HEIGHT }) };
  const keys = { type: path, ...(hasSide && { force }), at };
  return { command: "add", list: kind === "unit" ? "unit" : "entity", keys };
}
