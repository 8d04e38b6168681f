// What the plan editor knows of steps and conditions. In steps.json each has a title and its keys,
// of which those marked `!` are required. Whatever it does not know is kept as it is.

import type { Keys } from "./api";
import known from "./steps.json";

export interface Field {
  key: string;
  isRequired: boolean;
  /** The kinds of object that it may name; any, if this is empty. */
  names?: string[];
  takesPosition?: boolean;
  example?: string;
  choices?: (string | boolean)[];
  holds?: string;
}

type Forms = Record<string, string[]>;

export const STEP_GROUPS: [title: string, forms: Forms][] = [
  ["Tasks", known.tasks],
  ["At once", known.instants],
  ["Control", known.flow],
];
export const CONDITIONS: Forms = known.conditions;
const STEPS = new Map(STEP_GROUPS.flatMap(([, forms]) => Object.entries(forms)));
const FIELDS = new Map<string, Partial<Field>>(Object.entries(known.fields));
const TEXT_KEYS = ["name", "signal", "reason"];

export function isTable(value: unknown): value is Keys {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isSteps(value: unknown): value is Keys[] {
  return Array.isArray(value) && value.every(isTable);
}

export function stepTitle(step: Keys): string {
  return STEPS.get(String(step.do))?.[0] ?? String(step.do ?? "Step");
}

export function field(key: string, owner = "", isRequired = false): Field {
  return { key, isRequired, ...(FIELDS.get(`${owner}.${key}`) ?? FIELDS.get(key)) };
}

function fieldsOf(table: Keys, owner: string, form: string): Field[] {
  const usual = form.split(" ").filter(Boolean);
  const keys = new Set([...usual.map((key) => key.replace("!", "")), ...Object.keys(table)]);
  keys.delete("do");
  // Points of its own stand in for a route.
  if ("points" in table && !("route" in table)) keys.delete("route");
  return [...keys].map((key) => field(key, owner, usual.includes(`${key}!`)));
}

export function stepFields(step: Keys): Field[] {
  const name = String(step.do);
  const ends = name in known.tasks ? "for until" : "";
  return fieldsOf(step, name, `${STEPS.get(name)?.[1] ?? ""} ${ends}`);
}

/** The question that a condition asks, if it is a simple one. */
export function questionOf(condition: Keys): string | undefined {
  return Object.keys(CONDITIONS).find((key) => key in condition);
}

export function conditionFields(condition: Keys): Field[] {
  return fieldsOf(condition, "", CONDITIONS[questionOf(condition) ?? ""]?.[1] ?? "");
}

/** Whether every step has what it needs, so that the plan is worth sending. */
export function isComplete(steps: Keys[]): boolean {
  const isFilled = (table: Keys) => (one: Field) => {
    const value = table[one.key];
    if (value === undefined) return !one.isRequired;
    if (one.holds === "steps" && isSteps(value)) return value.length > 0 && isComplete(value);
    if (one.holds === "condition" && isTable(value))
      return conditionFields(value).every(isFilled(value));
    return value !== "";
  };
  const needsAnyKey = (step: Keys) => ["wait", "set"].includes(String(step.do));
  return steps.every(
    (step) =>
      stepFields(step).every(isFilled(step)) &&
      !(needsAnyKey(step) && Object.keys(step).length < 2),
  );
}

export function withKey(table: Keys, key: string, value: unknown): Keys {
  const entries = Object.entries({ ...table, [key]: value });
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined));
}

/** A value in plain words. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return value.map(shown).join("; ");
  if (!isTable(value)) return value === undefined ? "" : String(value);
  const words = Object.entries(value).map(([key, inner]) => {
    if (key === "do") return shown(inner);
    return typeof inner === "object" ? `${key} (${shown(inner)})` : `${key} ${shown(inner)}`;
  });
  return words.join(", ");
}

/** What was typed into a field. It reads back a position as `shown` writes it. */
export function typed(text: string, { key, takesPosition, names }: Field): unknown {
  const trimmed = text.trim();
  if (trimmed === "") return undefined;
  const pairs = trimmed
    .split(/,\s+/)
    .map((pair) => /^(east|north|lat|lon|alt|agl) ([-\d$].*)$/.exec(pair));
  if (takesPosition && pairs.length > 1 && pairs.every(Boolean)) {
    return Object.fromEntries(pairs.map((pair) => [pair?.[1], typed(pair?.[2] ?? "", field(""))]));
  }
  if (TEXT_KEYS.includes(key)) return trimmed;
  if (trimmed === "true" || trimmed === "false") return trimmed === "true";
  return !names && /^-?\d+(\.\d+)?$/.test(trimmed) ? Number(trimmed) : trimmed;
}

/** The step's title, and any steps within it, are shown apart. */
export function stepSummary(step: Keys): string {
  const given = stepFields(step).filter(
    ({ key, holds }) => key in step && !(holds === "steps" && isSteps(step[key])),
  );
  return given
    .map(({ key, isRequired }) => `${isRequired ? "" : `${key} `}${shown(step[key])}`)
    .join(" · ");
}
