// Reads a user's visuals.json. What is faulty is left out and reported, and the rest is used.

import {
  type ElementDefinition,
  FEATURES,
  UNIT_PARTS,
  type Visuals,
} from "../elements/definitions";

type Table = Record<string, unknown>;

export const STRATEGIES = ["create-as-needed", "create-always"];
export const OBJECT_KINDS = [
  "entity",
  "unit",
  "waypoint",
  "route",
  "area",
  "marker",
  "static",
  "body",
];
export const MODEL_SETS = new Map([
  ["symbols-2d", "2D symbols"],
  ["models-3d", "3D models"],
  ["symbols-3d", "3D symbols"],
]);
const TYPE_PATTERN = /^(unit:)?(-1|\d+)(:(-1|\d+)){0,6}$/;

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `builtIn` gives the visual types and unit settings that need no defining. */
export function checkVisuals(data: Table, builtIn: Visuals, kinds: readonly string[]) {
  const faults: string[] = [];
  const visuals: Visuals = {
    units: { ...builtIn.units },
    visualTypes: {},
    modes: {},
    elements: [],
  };
  const attempt = (where: string, read: () => void) => {
    try {
      read();
    } catch (error) {
      faults.push(`${where} is left out: ${(error as Error).message}.`);
    }
  };
  const each = (section: string, read: (name: string, value: unknown) => void) =>
    attempt(`"${section}"`, () => {
      for (const [name, value] of Object.entries(table(data[section] ?? {}, "it"))) {
        attempt(`${section}.${name}`, () => read(name, value));
      }
    });

  for (const key of Object.keys(data))
    attempt(`"${key}"`, () => oneOf(key, [...Object.keys(visuals), "format"], "a key"));
  each("units", (state, parts) => {
    oneOf(state, Object.keys(builtIn.units), "a state");
    Object.assign(visuals.units, {
      [state]: list(parts, "it").map((part) => oneOf(part, UNIT_PARTS, "a part")),
    });
  });
  each("visualTypes", (name, value) => {
    const type = table(value, "it", ["title", "strategy"]);
    if (type.title !== undefined) text(type.title, '"title"');
    if (type.strategy !== undefined) oneOf(type.strategy, STRATEGIES, '"strategy"');
    visuals.visualTypes[name] = type;
  });
  const visualTypes = Object.keys({ ...builtIn.visualTypes, ...visuals.visualTypes });
  each("modes", (name, value) => {
    const mode = table(value, "it", ["title", "modelSet", "shown"]);
    visuals.modes[name] = {
      title: text(mode.title ?? builtIn.modes[name]?.title ?? name, '"title"'),
      modelSet: oneOf(mode.modelSet, [...MODEL_SETS.keys()], '"modelSet"'),
      shown: list(mode.shown ?? [], '"shown"').map((type) =>
        oneOf(type, visualTypes, "a visual type"),
      ),
    };
  });
  attempt('"elements"', () => {
    for (const [index, value] of list(data.elements ?? [], "it").entries()) {
      attempt(`Element definition ${index + 1}`, () => {
        visuals.elements.push(element(value, kinds, visualTypes));
      });
    }
  });
  return { visuals, faults };
}

function element(
  value: unknown,
  kinds: readonly string[],
  visualTypes: string[],
): ElementDefinition {
  const given = table(value, "it", ["kind", "type", "definition", "has", "modelSets"]);
  oneOf(given.kind, OBJECT_KINDS, '"kind"');
  if (given.has !== undefined) oneOf(given.has, FEATURES, '"has"');
  if (given.definition !== undefined) text(given.definition, '"definition"');
  if (given.type !== undefined && !TYPE_PATTERN.test(text(given.type, '"type"'))) {
    throw new Error('"type" must be a pattern such as "1:2:-1:20:-1:-1:-1"');
  }
  for (const [modelSet, visualizers] of Object.entries(table(given.modelSets, '"modelSets"'))) {
    oneOf(modelSet, [...MODEL_SETS.keys()], "a model set");
    for (const item of list(visualizers, `"${modelSet}"`)) {
      const { kind, visualType, unitPart } = table(item, "a visualizer");
      oneOf(kind, kinds, 'a visualizer\'s "kind"');
      if (visualType !== undefined) oneOf(visualType, visualTypes, '"visualType"');
      if (unitPart !== undefined) oneOf(unitPart, UNIT_PARTS, '"unitPart"');
    }
  }
  return given as unknown as ElementDefinition;
}

function table(value: unknown, what: string, keys?: string[]): Table {
  if (!isTable(value)) throw new Error(`${what} must be an object, in braces`);
  if (keys) for (const key of Object.keys(value)) oneOf(key, keys, "a key");
  return value;
}

function list(value: unknown, what: string): unknown[] {
  if (!Array.isArray(value)) throw new Error(`${what} must be a list`);
  return value;
}

function text(value: unknown, what: string): string {
  if (typeof value !== "string") throw new Error(`${what} must be text`);
  return value;
}

function oneOf(value: unknown, choices: readonly string[], what: string): string {
  if (typeof value === "string" && choices.includes(value)) return value;
  throw new Error(
    `${what} is ${JSON.stringify(value) ?? "missing"}, but must be one of ${choices.join(", ")}`,
  );
}
