import type { Mirror, MirroredObject } from "../state/mirror";
import type { Effect } from "../stream/traits";
import type { VisualizerDefinition } from "./definitions";
import type { Scene } from "./scene";

/** One part of an element's look. It puts drawables in a scene, and keeps them true. */
export interface Visualizer {
  /** Called after every frame. Leave it out if the drawables need only follow their object. */
  advance?(time: number): void;
  damageChanged?(): void;
  traitsChanged?(): void;
  /** Its object has fired, or has been hit. */
  effect?(effect: Effect): void;
  dispose(): void;
}

export interface VisualizerContext {
  definition: VisualizerDefinition;
  object: MirroredObject;
  mirror: Mirror;
  scene: Scene;
  /** Another object by its id, if the viewer may show it. */
  find(id: string): MirroredObject | undefined;
}

export type VisualizerBuilder = (context: VisualizerContext) => Visualizer;

/** Builds visualizers by the kind that their definitions name. */
export class VisualizerFactory {
  private readonly builders = new Map<string, VisualizerBuilder>();
  private readonly reported = new Set<string>();

  register(kind: string, builder: VisualizerBuilder): this {
    this.builders.set(kind, builder);
    return this;
  }

  /** An unknown kind builds nothing, and is reported once. */
  build(context: VisualizerContext): Visualizer | undefined {
    const { kind } = context.definition;
    const builder = this.builders.get(kind);
    if (!builder && !this.reported.has(kind)) {
      this.reported.add(kind);
      console.warn(`No visualizer of the kind "${kind}" is registered.`);
    }
    return builder?.(context);
  }
}
