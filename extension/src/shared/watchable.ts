/** Something that others can watch for changes. */
export class Watchable {
  private readonly listeners = new Set<() => void>();

  /** Returns a function that stops watching. */
  watch(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}
