import { Signal } from "../signal";
import type { Mirror, MirroredObject } from "../state/mirror";
import type { Effect } from "../stream/traits";
import type { UnitDisplay, Visuals } from "./definitions";
import { Echelons } from "./echelons";
import type { Visualizer, VisualizerFactory } from "./factory";
import type { Observers } from "./observers";
import { type Part, PartCatalogue, unitPartOf } from "./parts";
import type { Scene } from "./scene";
import { VisualizerHost } from "./visualizer-host";

/** How much of an object may be shown: all, what can be seen of it from outside, or nothing. */
export type Disclosure = "all" | "outside" | "none";

/** An object as the viewer holds it. Its state is in the mirror, at `object.slot`. */
export interface Element {
  readonly id: string;
  readonly object: MirroredObject;
  disclosure: Disclosure;
  parts: readonly Part[];
  /** One for each part; empty where that part is not built. */
  visualizers: (Visualizer | undefined)[];
}

/** What an onlooker cannot tell of an object. */
const INSIDE_TYPES = ["emitter-volume", "range-ring", "sensor-contact", "fire-line", "sensor-ray"];

/** Makes an element of each mirrored object, and builds the visualizers that observers need. */
export class Elements {
  /** By now the element can be found, is in the echelon tree, and has its visualizers. */
  readonly created = new Signal<Element>();
  readonly removed = new Signal<Element>();
  /** The shots and detonations that the viewer may show. */
  readonly effects = new Signal<Effect>();
  /** Definitions have changed, or what is collapsed or disclosed: a view must draw again. */
  readonly rebuilt = new Signal();
  readonly echelons = new Echelons(
    (id) => this.get(id),
    (element) => this.reconcile(element),
  );
  readonly host: VisualizerHost;
  catalogue: PartCatalogue;
  private units: UnitDisplay;
  private disclose: (object: MirroredObject) => Disclosure = () => "all";
  private readonly byId = new Map<string, Element>();
  /** Names from the network may repeat. Each list is in order of arrival, and never empty. */
  private readonly byName = new Map<string, Element[]>();
  /** Objects of which nothing may be shown. They have no element. */
  private readonly concealed = new Map<string, MirroredObject>();

  constructor(
    private readonly mirror: Mirror,
    visuals: Visuals,
    factory: VisualizerFactory,
    private readonly observers: Observers,
  ) {
    this.catalogue = new PartCatalogue(visuals.elements);
    this.units = visuals.units;
    this.host = new VisualizerHost(mirror, factory, (id) => this.get(id)?.object);
    mirror.placed.listen((object) => this.admit(object));
    mirror.removed.listen((object) => this.forget(object));
    mirror.altered.listen((object) => this.update(object, (part) => part.damageChanged?.()));
    mirror.traitsChanged.listen((object) => this.update(object, (part) => part.traitsChanged?.()));
    mirror.effects.listen((effect) => this.pass(effect));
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

  /** The object with this id, even if it is concealed. Not for showing. */
  truth(id: string): MirroredObject | undefined {
    return this.get(id)?.object ?? this.concealed.get(id);
  }

  /** A part's robot, or else the object itself. */
  wholeOf(object: MirroredObject): MirroredObject {
    return this.get(object.traits.owner ?? "")?.object ?? object;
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
    return this.host.scene(modelSet);
  }

  /** Applies other definitions to the elements that exist, and to those to come. */
  redefine(visuals: Visuals): void {
    this.catalogue = new PartCatalogue(visuals.elements);
    this.units = visuals.units;
    this.observers.visualTypes = visuals.visualTypes;
    for (const element of this.all()) {
      this.host.refit(element, this.catalogue.partsFor(element.object));
      this.reconcile(element);
    }
    this.rebuilt.emit();
  }

  setCollapsed(units: Iterable<Element>, isCollapsed: boolean): void {
    for (const unit of units) this.echelons.setCollapsed(unit, isCollapsed);
    this.rebuilt.emit();
  }

  /** Judges every object by this rule, now and on arrival. Call it again when its answers change. */
  setDisclosure(disclose: (object: MirroredObject) => Disclosure): void {
    this.disclose = disclose;
    const revealed = [...this.concealed.values()].filter((object) => disclose(object) !== "none");
    for (const element of this.all()) {
      const disclosure = disclose(element.object);
      if (disclosure === element.disclosure) continue;
      element.disclosure = disclosure;
      if (disclosure === "none") this.admit(element.object);
      else this.reconcile(element);
    }
    for (const object of revealed) this.admit(object);
    this.rebuilt.emit();
  }

  private admit(object: MirroredObject): void {
    const { id, name } = object;
    this.remove(id);
    const disclosure = this.disclose(object);
    if (disclosure === "none") {
      this.concealed.set(id, object);
      return;
    }
    const parts = this.catalogue.partsFor(object);
    const element = { id, object, disclosure, parts, visualizers: parts.map(() => undefined) };
    this.byId.set(id, element);
    const namesakes = this.byName.get(name);
    if (namesakes) namesakes.push(element);
    else this.byName.set(name, [element]);
    this.echelons.enter(element);
    if (object.kind === "unit") this.echelons.refreshUnder(element);
    this.reconcile(element);
    this.created.emit(element);
  }

  private forget(object: MirroredObject): void {
    // Its id may have passed to a successor already.
    if (this.truth(object.id) === object) this.remove(object.id);
  }

  private remove(id: string): void {
    this.concealed.delete(id);
    const element = this.byId.get(id);
    if (!element) return;
    this.byId.delete(id);
    const namesakes = this.byName.get(element.object.name) ?? [];
    namesakes.splice(namesakes.indexOf(element), 1);
    if (namesakes.length === 0) this.byName.delete(element.object.name);
    for (const index of element.parts.keys()) this.host.destroy(element, index);
    this.echelons.leave(element);
    if (element.object.kind === "unit") this.echelons.refreshUnder(element);
    this.removed.emit(element);
  }

  private update(object: MirroredObject, call: (visualizer: Visualizer) => void): void {
    const element = this.get(object.id);
    if (!element) return;
    this.echelons.enter(element);
    const parts = this.catalogue.partsFor(object);
    if (parts !== element.parts) this.host.refit(element, parts);
    this.host.tell(element, call);
    this.reconcile(element);
  }

  private pass(effect: Effect): void {
    const id = (effect.kind === "fire" ? effect.shooter : effect.hit) ?? "";
    if (this.concealed.has(id)) return;
    const element = this.get(id);
    if (element) this.host.tell(element, (visualizer) => visualizer.effect?.(effect));
    this.effects.emit(effect);
  }

  private reconcile(element: Element): void {
    const { object, parts } = element;
    // Passengers would hide their carrier.
    const isHidden =
      this.mirror.isAboard(object.slot) ||
      object.traits.appearance?.visible === false ||
      this.echelons.isInCollapsedUnit(element);
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      if (part && !isHidden && this.isWanted(element, part)) this.host.build(element, index);
      else this.host.destroy(element, index);
    }
  }

  private isWanted(element: Element, { modelSet, definition }: Part): boolean {
    const { visualType } = definition;
    if (!this.observers.need(modelSet, visualType)) return false;
    if (element.disclosure === "outside" && INSIDE_TYPES.includes(visualType ?? "")) return false;
    if (element.object.kind !== "unit") return true;
    const state = this.echelons.isExpanded(element) ? "expanded" : "collapsed";
    return this.units[state].includes(unitPartOf(definition));
  }
}
