// The shape of visuals.json, which says how each type of object is shown.

import type { Description } from "../stream/protocol";
import type { Traits } from "../stream/traits";

/** The components by which a definition can be chosen. */
export const FEATURES = ["body", "lamp", "patch"] as const;

export interface VisualizerDefinition {
  /** The name under which its builder is registered. */
  kind: string;
  /** Without one, the visualizer is always built and always shown. */
  visualType?: string;
  /** Which of a unit's display settings decides whether it is built. */
  unitPart?: string;
  [parameter: string]: unknown;
}

export interface ElementDefinition {
  /** The kind of object, such as `entity` or `route`. A kind without a definition is not drawn. */
  kind: string;
  /** An entity type in which -1 matches anything. */
  type?: string;
  /** A definition's path, which may end in `*`. */
  definition?: string;
  /** One of `FEATURES`, which the object must have. */
  has?: string;
  modelSets: Record<string, VisualizerDefinition[]>;
}

export interface VisualType {
  title?: string;
  /** `create-always`, or by default `create-as-needed`. */
  strategy?: string;
}

export interface ModeDefinition {
  title?: string;
  modelSet: string;
  /** Visual types. */
  shown: string[];
}

export const UNIT_PARTS = ["symbol", "label", "extent", "command-lines"] as const;

/** The parts of a unit that are drawn in each of its states. */
export type UnitDisplay = Record<"collapsed" | "expanded", string[]>;

export interface Visuals {
  units: UnitDisplay;
  visualTypes: Record<string, VisualType>;
  modes: Record<string, ModeDefinition>;
  elements: ElementDefinition[];
}

/** Later layers lie over earlier ones. */
export function mergeVisuals(...layers: Partial<Visuals>[]): Visuals {
  const merged: Visuals = {
    units: { collapsed: [], expanded: [] },
    visualTypes: {},
    modes: {},
    elements: [],
  };
  for (const { units, visualTypes = {}, modes, elements = [] } of layers) {
    for (const [name, type] of Object.entries(visualTypes)) {
      merged.visualTypes[name] = { ...merged.visualTypes[name], ...type };
    }
    Object.assign(merged.units, units);
    Object.assign(merged.modes, modes);
    merged.elements.push(...elements);
  }
  return merged;
}

/** What an element definition is chosen by. */
export type Subject = Pick<Description, "kind" | "type" | "definition"> & {
  traits?: Traits;
};

export function featuresOf({ traits }: Subject): string[] {
  return FEATURES.filter((feature) => traits?.[feature]);
}

/** More than the fields of any type. */
const FEATURE_RANK = 10;
const PATH_RANK = 100;

/**
 * The most specific of the definitions that match and have this model set: a longer path, then a
 * feature, then a type with more fixed fields, and then the later one.
 */
export function findDefinition(
  definitions: readonly ElementDefinition[],
  subject: Subject,
  modelSet: string,
): ElementDefinition | undefined {
  let best: ElementDefinition | undefined;
  let bestRank = -1;
  for (const definition of definitions) {
    if (!definition.modelSets[modelSet] || !matches(definition, subject)) continue;
    const fixed = definition.type?.split(":").filter((field) => field !== "-1").length ?? 0;
    const path = definition.definition?.replace(/\*$/, "").length ?? 0;
    const rank = fixed + (definition.has ? FEATURE_RANK : 0) + PATH_RANK * path;
    if (rank >= bestRank) [best, bestRank] = [definition, rank];
  }
  return best;
}

function matches(
  { kind, type, has, definition: path }: ElementDefinition,
  subject: Subject,
): boolean {
  const fields = subject.type.replace(/^unit:/, "").split(":");
  const pattern = type?.replace(/^unit:/, "").split(":") ?? [];
  const hasPath = path?.endsWith("*")
    ? subject.definition?.startsWith(path.slice(0, -1)) === true
    : path === undefined || path === subject.definition;
  return (
    kind === subject.kind &&
    hasPath &&
    (has === undefined || featuresOf(subject).includes(has)) &&
    pattern.every((field, index) => field === "-1" || field === fields[index])
  );
}
