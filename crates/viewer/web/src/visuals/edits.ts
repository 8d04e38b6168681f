// The changes that the editor makes to the user's visuals.

import type {
  ElementDefinition,
  UnitDisplay,
  VisualizerDefinition,
  VisualType,
} from "../elements/definitions";
import { isTable } from "./check";
import type { VisualLibrary } from "./library";

/** What an element definition applies to. */
export type Selector = Pick<ElementDefinition, "kind" | "type" | "definition" | "has">;

export function describeSelector({ kind, type, definition, has }: Selector): string {
  return [kind, definition, type, has && `with a ${has}`].filter(Boolean).join(" ");
}

/** Those that have a list in a model set, the user's faulty ones too. */
export function selectorsIn(library: VisualLibrary, modelSet: string): Selector[] {
  const all = [...library.builtIn.elements, ...library.written].filter((item) =>
    listIn(item, modelSet),
  );
  const selectors = (all as Selector[]).map(({ kind, type, definition, has }) => ({
    kind,
    type,
    definition,
    ...(has && { has }),
  }));
  return [...new Map(selectors.map((selector) => [describeSelector(selector), selector])).values()];
}

/** The user's list if there is one, or else the built-in one. */
export function visualizersOf(library: VisualLibrary, selector: Selector, modelSet: string) {
  const among = (items: readonly unknown[]) =>
    listIn(
      items.findLast((item) => isFor(item, selector) && listIn(item, modelSet)),
      modelSet,
    );
  const own = among(library.written);
  return { isOwn: own !== undefined, visualizers: own ?? among(library.builtIn.elements) ?? [] };
}

/** Giving no list brings back the built-in one. */
export function setVisualizers(
  library: VisualLibrary,
  selector: Selector,
  modelSet: string,
  visualizers: VisualizerDefinition[] | undefined,
): void {
  library.edit((data) => {
    const items: unknown[] = Array.isArray(data.elements) ? data.elements : [];
    const matching = items.filter((item) => isFor(item, selector));
    const entry = matching.findLast((item) => listIn(item, modelSet)) ??
      matching.at(-1) ?? { ...selector };
    if (!items.includes(entry)) items.push(entry);
    const modelSets = section(entry, "modelSets");
    if (visualizers) modelSets[modelSet] = visualizers;
    else delete modelSets[modelSet];
    data.elements = items.filter((item) => item !== entry || Object.keys(modelSets).length > 0);
  });
}

export function setVisualType(library: VisualLibrary, name: string, changes: VisualType): void {
  library.edit((data) => Object.assign(section(section(data, "visualTypes"), name), changes));
}

export function toggleUnitPart(
  library: VisualLibrary,
  state: keyof UnitDisplay,
  part: string,
): void {
  const parts = new Set(library.visuals.units[state]);
  if (!parts.delete(part)) parts.add(part);
  library.edit((data) => {
    section(data, "units")[state] = [...parts];
  });
}

function section(parent: Record<string, unknown>, key: string): Record<string, unknown> {
  const child = Object.hasOwn(parent, key) && isTable(parent[key]) ? parent[key] : {};
  parent[key] = child;
  return child;
}

function isFor(
  item: unknown,
  { kind, type, definition, has }: Selector,
): item is Record<string, unknown> {
  return (
    isTable(item) &&
    item.kind === kind &&
    item.type === type &&
    item.definition === definition &&
    item.has === has
  );
}

function listIn(item: unknown, modelSet: string): VisualizerDefinition[] | undefined {
  const list = isTable(item) && isTable(item.modelSets) && item.modelSets[modelSet];
  return Array.isArray(list) ? (list.filter(isTable) as VisualizerDefinition[]) : undefined;
}
