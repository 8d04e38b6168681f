import { Signal } from "./signal";

const MOST_WARNINGS = 50;

/** Faults that the viewer has worked round, which the user should know of. Each is told once. */
export class Warnings {
  readonly changed = new Signal();
  private readonly isDismissed = new Map<string, boolean>();

  get all(): string[] {
    return [...this.isDismissed].flatMap(([text, isDismissed]) => (isDismissed ? [] : [text]));
  }

  add(text: string): void {
    if (this.isDismissed.has(text) || this.isDismissed.size >= MOST_WARNINGS) return;
    this.isDismissed.set(text, false);
    this.changed.emit();
  }

  dismiss(): void {
    for (const text of this.isDismissed.keys()) this.isDismissed.set(text, true);
    this.changed.emit();
  }

  /** Lets these be told again, once their cause may have been mended. */
  forget(texts: Iterable<string>): void {
    for (const text of texts) this.isDismissed.delete(text);
    this.changed.emit();
  }
}
