import { Signal } from "../signal";
import type { Mirror } from "../state/mirror";
import type { Element } from "./elements";
import type { Visualizer, VisualizerContext, VisualizerFactory } from "./factory";
import type { Part } from "./parts";
import { Scene } from "./scene";

export interface Failure {
  part: Part;
  cause: string;
}

/** Stands in for a visualizer that has failed, so that it is not built again and again. */
const FAILED: Visualizer = { dispose() {} };

/** Builds, drives and destroys visualizers. One that throws is taken out, and harms no other. */
export class VisualizerHost {
  readonly failed = new Signal<Failure>();
  readonly warned = new Signal<string>();
  /** How many visualizers exist. */
  count = 0;
  private readonly scenes = new Map<string, Scene>();
  private readonly advancing = new Map<Visualizer, Element>();
  private readonly warn = (text: string) => this.warned.emit(text);

  constructor(
    private readonly mirror: Mirror,
    private readonly factory: VisualizerFactory,
    private readonly find: VisualizerContext["find"],
  ) {
    mirror.advanced.listen(() => this.advance(mirror.clock?.time ?? 0));
  }

  scene(modelSet: string): Scene {
    const scene = this.scenes.get(modelSet) ?? new Scene();
    this.scenes.set(modelSet, scene);
    return scene;
  }

  build(element: Element, index: number): void {
    const part = element.parts[index];
    if (!part || element.visualizers[index]) return;
    const { mirror, find, warn } = this;
    const { object } = element;
    const scene = this.scene(part.modelSet);
    try {
      const visualizer = this.factory.build({
        definition: part.definition,
        object,
        scene,
        mirror,
        find,
        warn,
      });
      if (visualizer.advance) this.advancing.set(visualizer, element);
      element.visualizers[index] = visualizer;
      this.count++;
    } catch (error) {
      this.fail(element, index, error);
    }
  }

  destroy(element: Element, index: number): void {
    const visualizer = element.visualizers[index];
    element.visualizers[index] = undefined;
    if (!visualizer || visualizer === FAILED) return;
    this.count--;
    this.advancing.delete(visualizer);
    try {
      visualizer.dispose();
    } catch (error) {
      this.report(element, index, error);
    }
  }

  tell(element: Element, call: (visualizer: Visualizer) => void): void {
    element.visualizers.forEach((visualizer, index) => {
      try {
        if (visualizer) call(visualizer);
      } catch (error) {
        this.fail(element, index, error);
      }
    });
  }

  /** Gives an element other parts, keeping the visualizers of those that are the same. */
  refit(element: Element, parts: readonly Part[]): void {
    const old = element.parts;
    const kept = parts.map(({ key }) => {
      const index = old.findIndex((part, at) => part.key === key && element.visualizers[at]);
      const visualizer = element.visualizers[index];
      if (!visualizer || visualizer === FAILED) return undefined;
      element.visualizers[index] = undefined;
      return visualizer;
    });
    for (const index of old.keys()) this.destroy(element, index);
    element.parts = parts;
    element.visualizers = kept;
  }

  private advance(time: number): void {
    this.advancing.forEach((element, visualizer) => {
      try {
        visualizer.advance?.(time);
      } catch (error) {
        this.fail(element, element.visualizers.indexOf(visualizer), error);
      }
    });
  }

  private fail(element: Element, index: number, error: unknown): void {
    this.destroy(element, index);
    element.visualizers[index] = FAILED;
    this.report(element, index, error);
  }

  private report(element: Element, index: number, error: unknown): void {
    const part = element.parts[index];
    if (part) this.failed.emit({ part, cause: causeOf(error) });
  }
}

/** A script may throw anything. */
export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
