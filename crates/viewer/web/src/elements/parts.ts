import {
  type ElementDefinition,
  featuresOf,
  findDefinition,
  type Subject,
  type VisualizerDefinition,
} from "./definitions";

/** One visualizer that an element may have. */
export interface Part {
  /** Equal for parts that build the same thing. */
  key: string;
  modelSet: string;
  definition: VisualizerDefinition;
  source: ElementDefinition;
}

/** Gives each sort of object its parts, in all model sets. */
export class PartCatalogue {
  readonly modelSets: string[];
  /** The glTF files that any definition names. */
  readonly modelFiles: ReadonlySet<string>;
  private readonly bySubject = new Map<string, Part[]>();

  constructor(private readonly definitions: readonly ElementDefinition[]) {
    this.modelSets = [...new Set(definitions.flatMap(({ modelSets }) => Object.keys(modelSets)))];
    const visualizers = definitions.flatMap(({ modelSets }) => Object.values(modelSets).flat());
    this.modelFiles = new Set(
      visualizers.flatMap(({ kind, file }) =>
        kind === "model" && typeof file === "string" ? [file] : [],
      ),
    );
  }

  partsFor(subject: Subject): Part[] {
    const key = `${subject.kind} ${subject.type} ${subject.definition} ${featuresOf(subject)}`;
    const parts =
      this.bySubject.get(key) ?? this.modelSets.flatMap((set) => this.choose(subject, set));
    this.bySubject.set(key, parts);
    return parts;
  }

  /** Whether showing a visual type could make any difference in a model set. */
  uses(modelSet: string, visualType: string): boolean {
    return this.definitions.some(({ modelSets }) =>
      modelSets[modelSet]?.some((definition) => definition.visualType === visualType),
    );
  }

  private choose(subject: Subject, modelSet: string): Part[] {
    const source = findDefinition(this.definitions, subject, modelSet);
    if (!source) return [];
    return (source.modelSets[modelSet] ?? []).map((definition) => {
      return { key: JSON.stringify([modelSet, definition]), modelSet, definition, source };
    });
  }
}

export function unitPartOf({ unitPart, visualType }: VisualizerDefinition): string {
  return unitPart ?? (visualType === "label" ? "label" : "symbol");
}
