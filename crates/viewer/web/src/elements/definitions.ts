// The shape of visuals.json, which says how each type of object is shown.

export interface VisualizerDefinition {
  /** The name under which its builder is registered. */
  kind: string;
  /** Without one, the visualizer is always built and always shown. */
  visualType?: string;
  [parameter: string]: unknown;
}

export interface ElementDefinition {
  /** The kind of object, such as `entity` or `route`. A kind without a definition is not drawn. */
  kind: string;
  /** An entity type in which -1 matches anything. */
  type?: string;
  modelSets: Record<string, VisualizerDefinition[]>;
}

export interface VisualType {
  title: string;
  /** `create-always`, or by default `create-as-needed`. */
  strategy?: string;
}

export interface ModeDefinition {
  modelSet: string;
  /** Visual types. */
  shown: string[];
}

/** Of the definitions that match, the one whose pattern fixes the most fields. */
export function findDefinition(
  definitions: readonly ElementDefinition[],
  kind: string,
  entityType: string,
): ElementDefinition | undefined {
  const fields = entityType.split(":");
  let best: ElementDefinition | undefined;
  let mostFixed = -1;
  for (const definition of definitions) {
    const pattern = definition.type?.split(":") ?? [];
    const matches = pattern.every((field, index) => field === "-1" || field === fields[index]);
    const fixed = pattern.filter((field) => field !== "-1").length;
    if (definition.kind === kind && matches && fixed > mostFixed) {
      best = definition;
      mostFixed = fixed;
    }
  }
  return best;
}
