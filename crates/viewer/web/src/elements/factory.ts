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
  /** Tells the user, once, of a fault that has been worked round. */
  warn(text: string): void;
}

export type VisualizerBuilder = (context: VisualizerContext) => Visualizer;

/** Builds visualizers by the kind that their definitions name. */
export class VisualizerFactory {
  private readonly builders = new Map<string, VisualizerBuilder>();

  register(kind: string, builder: VisualizerBuilder): this {
    if (this.builders.has(kind))
      throw new Error(`the kind "${kind}" is taken; choose another name`);
    this.builders.set(kind, builder);
    return this;
  }

  get kinds(): string[] {
    return [...this.builders.keys()].sort();
  }

  /** Throws if the kind is unknown, or if its builder does. */
  build(context: VisualizerContext): Visualizer {
    const builder = this.builders.get(context.definition.kind);
    if (!builder) throw new Error("no visualizer of that kind is registered");
    return builder(context);
  }
}
