// The rows of the tree of objects.

import type { Element, Elements } from "../elements/elements";
import { FORCES } from "../state/knowledge";
import { isMunition, type MirroredObject } from "../state/mirror";
import { capitalized } from "./format";
import { compareObjects } from "./search";

export interface Group {
  title: string;
  count: number;
}

export type Row = Group | Element;

const FORCE_TITLES = new Map(FORCES.map((force) => [force, capitalized(force)]));
const TITLES = [
  ...FORCE_TITLES.values(),
  "Other",
  "Places",
  "Bodies",
  "Markers",
  "Munitions",
  "Statics",
];
export const FOLDED_AT_FIRST = ["Markers", "Munitions", "Statics"];
/** A longer list stays in order of arrival, because sorting it would stall the page. */
const MOST_SORTED = 2000;

export function groupOf(object: MirroredObject): string {
  const { kind, force } = object;
  if (isMunition(object)) return "Munitions";
  if (kind === "entity" || kind === "unit") return FORCE_TITLES.get(force) ?? "Other";
  if (kind === "static") return "Statics";
  if (kind === "body") return "Bodies";
  return kind === "marker" ? "Markers" : "Places";
}

/** Each group that has anything, then what is in it, with members under their expanded units. */
export function orderOfBattle(elements: Elements, folded: ReadonlySet<string>): Row[] {
  const { echelons } = elements;
  const groups = new Map(
    TITLES.map((title) => [title, { title, count: 0, roots: [] as Element[] }]),
  );
  for (const element of elements.all()) {
    const group = groups.get(groupOf(element.object));
    // A part is reached from its robot's inspector, or by a search.
    if (!group || element.object.traits.owner) continue;
    if (element.object.kind !== "unit") group.count++;
    if (!echelons.unitOf(element)) group.roots.push(element);
  }
  const rows: Row[] = [];
  const add = (siblings: Element[]) => {
    if (siblings.length <= MOST_SORTED) siblings.sort((a, b) => compareObjects(a.object, b.object));
    for (const element of siblings) {
      rows.push(element);
      if (element.object.kind === "unit" && echelons.isExpanded(element))
        add([...echelons.membersOf(element)]);
    }
  };
  for (const { title, count, roots } of groups.values()) {
    if (roots.length > 0) rows.push({ title, count });
    if (!folded.has(title)) add(roots);
  }
  return rows;
}
