import { Signal } from "../signal";
import type { ModeDefinition, VisualType } from "./definitions";

/** A way of looking: one model set, and the visual types shown. Observers may share a mode. */
export class Mode {
  modelSet: string;
  readonly changed = new Signal();
  private readonly shown: Set<string>;

  constructor(definition: ModeDefinition) {
    this.modelSet = definition.modelSet;
    this.shown = new Set(definition.shown);
  }

  shows(visualType: string | undefined): boolean {
    return visualType === undefined || this.shown.has(visualType);
  }

  toggle(visualType: string): void {
    if (!this.shown.delete(visualType)) this.shown.add(visualType);
    this.changed.emit();
  }

  setModelSet(modelSet: string): void {
    this.modelSet = modelSet;
    this.changed.emit();
  }
}

/** One view of the world. What it shows is its mode's. */
export class Observer {
  /** It has another mode, or its mode has changed. */
  readonly changed = new Signal();
  /** It is one of the observers, so what it needs is built. */
  isObserving = false;
  private stopListening: () => void;

  constructor(public mode: Mode) {
    this.stopListening = mode.changed.listen(() => this.changed.emit());
  }

  setMode(mode: Mode): void {
    this.stopListening();
    this.mode = mode;
    this.stopListening = mode.changed.listen(() => this.changed.emit());
    this.changed.emit();
  }
}

/** All observers, which between them decide what is worth building. */
export class Observers {
  readonly changed = new Signal();
  /** Each with the function that ends the subscription to it. */
  private readonly all = new Map<Observer, () => void>();

  constructor(public visualTypes: Record<string, VisualType>) {}

  add(observer: Observer): Observer {
    this.all.set(
      observer,
      observer.changed.listen(() => this.changed.emit()),
    );
    observer.isObserving = true;
    observer.changed.emit();
    return observer;
  }

  remove(observer: Observer): void {
    const stopListening = this.all.get(observer);
    this.all.delete(observer);
    observer.isObserving = false;
    observer.changed.emit();
    stopListening?.();
  }

  need(modelSet: string, visualType: string | undefined): boolean {
    if (visualType === undefined) return true;
    if (this.visualTypes[visualType]?.strategy === "create-always") return true;
    return this.show(visualType, modelSet);
  }

  /** Whether any observer does, of that model set or else of any. */
  show(visualType: string, modelSet?: string): boolean {
    for (const { mode } of this.all.keys()) {
      if ((modelSet ?? mode.modelSet) === mode.modelSet && mode.shows(visualType)) return true;
    }
    return false;
  }
}
