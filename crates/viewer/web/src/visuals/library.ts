import { type ElementDefinition, mergeVisuals, type Visuals } from "../elements/definitions";
import type { Elements } from "../elements/elements";
import type { VisualizerFactory } from "../elements/factory";
import { causeOf, type Failure } from "../elements/visualizer-host";
import { Signal } from "../signal";
import type { Warnings } from "../warnings";
import { checkVisuals, isTable } from "./check";

/** The user's visuals over the built-in ones. Their text is the truth, faults and all. */
export class VisualLibrary {
  readonly changed = new Signal();
  /** What is in force. */
  visuals: Visuals;
  /** The sound part of the user's data. */
  own: Partial<Visuals> = {};
  text = "";
  savedText = "";
  file = "visuals.json";
  faults: string[] = [];
  /** Nothing while the text is not a JSON object. */
  private data: Record<string, unknown> | undefined = {};
  private readonly failed = new Set<ElementDefinition>();

  constructor(
    readonly builtIn: Visuals,
    private readonly elements: Elements,
    private readonly factory: VisualizerFactory,
    private readonly warnings: Warnings,
  ) {
    this.visuals = builtIn;
    elements.host.failed.listen((failure) => this.fallBack(failure));
    elements.host.warned.listen((text) => warnings.add(text));
  }

  get isReadable(): boolean {
    return this.data !== undefined;
  }

  /** The element definitions as written, which may be faulty. */
  get written(): unknown[] {
    return Array.isArray(this.data?.elements) ? this.data.elements : [];
  }

  /** Shows the result at once. */
  setText(text: string): void {
    this.text = text;
    this.warnings.forget(this.faults);
    this.faults = [];
    this.failed.clear();
    this.data = this.parse(text);
    const { visuals, faults } = checkVisuals(this.data ?? {}, this.builtIn, this.factory.kinds);
    this.own = visuals;
    for (const fault of faults) this.report(`${this.file}: ${fault}`);
    this.apply();
  }

  /** Changes the data, and leaves alone whatever `change` does not touch. */
  edit(change: (data: Record<string, unknown>) => void): void {
    if (!this.data) return;
    const data = structuredClone(this.data);
    change(data);
    this.setText(`${JSON.stringify(data, null, 2)}\n`);
  }

  private parse(text: string): Record<string, unknown> | undefined {
    try {
      const data: unknown = JSON.parse(text.trim() || "{}");
      if (isTable(data)) return data;
      throw new Error("it must be an object, in braces");
    } catch (error) {
      this.report(
        `${this.file} cannot be read, so the built-in visuals are used: ${causeOf(error)}.`,
      );
      return undefined;
    }
  }

  private apply(): void {
    const elements = this.own.elements?.filter((definition) => !this.failed.has(definition));
    this.visuals = mergeVisuals(this.builtIn, { ...this.own, elements });
    this.elements.redefine(this.visuals);
    this.changed.emit();
  }

  private fallBack({ part: { source, definition }, cause }: Failure): void {
    const failure = `The visualizer "${definition.kind}" failed: ${cause}.`;
    if (!this.own.elements?.includes(source)) {
      this.warnings.add(failure);
    } else if (!this.failed.has(source)) {
      this.failed.add(source);
      const number = this.written.indexOf(source) + 1;
      this.report(`${failure} Element definition ${number} of ${this.file} is left out.`);
      // Not now: the elements are in the middle of a change.
      queueMicrotask(() => this.apply());
    }
  }

  private report(fault: string): void {
    this.faults.push(fault);
    this.warnings.add(fault);
  }
}
