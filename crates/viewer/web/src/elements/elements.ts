import { Signal } from "../signal";
import type { Mirror, MirroredObject } from "../state/mirror";
import type { Effect } from "../stream/traits";
import { type ElementDefinition, findDefinition, type VisualizerDefinition } from "./definitions";
import type { Visualizer, VisualizerFactory } from "./factory";
import type { Observers } from "./observers";
import { Scene } from "./scene";

/** An object as the viewer holds it. Its state is in the mirror, at `object.slot`. */
export interface Element {
  readonly id: string;
  readonly object: MirroredObject;
  readonly parts: readonly Part[];
  /** One for each part; empty where that part is not built. */
  readonly visualizers: (Visualizer | undefined)[];
}

interface Part {
  modelSet: string;
  definition: VisualizerDefinition;
}

/** Makes an element of each mirrored object, and builds the visualizers that observers need. */
export class Elements {
  /** By now the element can be found, and has its visualizers. */
  readonly created = new Signal<Element>();
  readonly removed = new Signal<Element>();
  /** The shots and detonations that the viewer may show. */
  readonly effects = new Signal<Effect>();
  private readonly find = (id: string) => this.get(id)?.object;
  private readonly byId = new Map<string, Element>();
  /** Names from the network may repeat. Each list is in order of arrival, and never empty. */
  private readonly byName = new Map<string, Element[]>();
  private readonly scenes = new Map<string, Scene>();
  private readonly partsByType = new Map<string, Part[]>();
  private readonly advancing = new Set<Visualizer>();

  constructor(
    private readonly mirror: Mirror,
    private readonly definitions: readonly ElementDefinition[],
    private readonly factory: VisualizerFactory,
    private readonly observers: Observers,
  ) {
    mirror.placed.listen((object) => this.create(object));
    mirror.removed.listen((object) => this.remove(object.id));
    mirror.altered.listen((object) => {
      const element = this.get(object.id);
      if (!element) return;
      for (const visualizer of element.visualizers) visualizer?.damageChanged?.();
      this.reconcile(element);
    });
    mirror.traitsChanged.listen(({ id }) => {
      for (const visualizer of this.get(id)?.visualizers ?? []) visualizer?.traitsChanged?.();
    });
    mirror.effects.listen((effect) => {
      const element = this.get((effect.kind === "fire" ? effect.shooter : effect.hit) ?? "");
      for (const visualizer of element?.visualizers ?? []) visualizer?.effect?.(effect);
      this.effects.emit(effect);
    });
    mirror.advanced.listen(() => {
      const time = mirror.clock?.time ?? 0;
      for (const visualizer of this.advancing) visualizer.advance?.(time);
    });
    observers.changed.listen(() => {
      for (const element of this.all()) this.reconcile(element);
    });
  }

  get count(): number {
    return this.byId.size;
  }

  get(id: string): Element | undefined {
    return this.byId.get(id);
  }

  /** The latest to arrive with this name. */
  named(name: string): Element | undefined {
    return this.byName.get(name)?.at(-1);
  }

  isNameShared(name: string): boolean {
    return (this.byName.get(name)?.length ?? 0) > 1;
  }

  /** In order of arrival. */
  all(): Iterable<Element> {
    return this.byId.values();
  }

  scene(modelSet: string): Scene {
    const scene = this.scenes.get(modelSet) ?? new Scene();
    this.scenes.set(modelSet, scene);
    return scene;
  }

  private create(object: MirroredObject): void {
    const parts = this.partsFor(object);
    const element = { id: object.id, object, parts, visualizers: parts.map(() => undefined) };
    this.remove(element.id);
    this.byId.set(element.id, element);
    const namesakes = this.byName.get(object.name);
    if (namesakes) namesakes.push(element);
    else this.byName.set(object.name, [element]);
    this.reconcile(element);
    this.created.emit(element);
  }

  private remove(id: string): void {
    const element = this.byId.get(id);
    if (!element) return;
    this.byId.delete(id);
    const namesakes = this.byName.get(element.object.name) ?? [];
    namesakes.splice(namesakes.indexOf(element), 1);
    if (namesakes.length === 0) this.byName.delete(element.object.name);
    for (const index of element.parts.keys()) this.destroy(element, index);
    this.removed.emit(element);
  }

  private partsFor(object: MirroredObject): Part[] {
    const type = `${object.kind} ${object.entity_type} ${object.definition}`;
    let parts = this.partsByType.get(type);
    if (!parts) {
      const modelSets = new Set(
        this.definitions.flatMap(({ modelSets }) => Object.keys(modelSets)),
      );
      parts = [...modelSets].flatMap((modelSet) => {
        const definitions = findDefinition(this.definitions, object, modelSet)?.modelSets[modelSet];
        return definitions?.map((definition) => ({ modelSet, definition })) ?? [];
      });
      this.partsByType.set(type, parts);
    }
    return parts;
  }

  private reconcile(element: Element): void {
    // Passengers would hide their carrier.
    const isHidden = this.mirror.isAboard(element.object.slot);
    element.parts.forEach(({ modelSet, definition }, index) => {
      if (isHidden || !this.observers.need(modelSet, definition.visualType)) {
        this.destroy(element, index);
      } else if (!element.visualizers[index]) {
        const { object } = element;
        const scene = this.scene(modelSet);
        const visualizer = this.factory.build({
          definition,
          object,
          scene,
          mirror: this.mirror,
          find: this.find,
        });
        element.visualizers[index] = visualizer;
        if (visualizer?.advance) this.advancing.add(visualizer);
      }
    });
  }

  private destroy(element: Element, index: number): void {
    const visualizer = element.visualizers[index];
    if (!visualizer) return;
    element.visualizers[index] = undefined;
    this.advancing.delete(visualizer);
    visualizer.dispose();
  }
}
