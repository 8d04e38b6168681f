import { Signal } from "../signal";
import type { ModeDefinition, VisualType } from "./definitions";

/** A way of looking: one model set, and the visual types shown. Observers may share a mode. */
export class Mode {
  readonly modelSet: string;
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
}

/** One view of the world, such as a map. */
export interface Observer {
  readonly mode: Mode;
}

/** All observers, which between them decide what is worth building. */
export class Observers {
  readonly changed = new Signal();
  private readonly all: Observer[] = [];

  constructor(readonly visualTypes: Record<string, VisualType>) {}

  add(mode: Mode): Observer {
    const observer = { mode };
    this.all.push(observer);
    mode.changed.listen(() => this.changed.emit());
    this.changed.emit();
    return observer;
  }

  need(modelSet: string, visualType: string | undefined): boolean {
    if (visualType === undefined) return true;
    if (this.visualTypes[visualType]?.strategy === "create-always") return true;
    return this.all.some(({ mode }) => mode.modelSet === modelSet && mode.shows(visualType));
  }
}
