/** An announcement that anyone can listen to. */
export class Signal<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  /** Returns a function that ends the subscription. */
  listen(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of this.listeners) listener(value);
  }
}
