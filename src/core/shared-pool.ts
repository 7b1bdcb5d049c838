export interface Disposable {
  dispose(): void;
}

/**
 * Things made once for all who use them. One that nobody holds lives until the next `sweep`, so that a remount or a
 * new plan finds it again.
 */
export class SharedPool<Key, Value extends Disposable> {
  private readonly byKey = new Map<Key, Value>();
  private readonly entries = new Map<Value, { key: Key; users: number }>();
  private readonly unused = new Set<Value>();

  get size(): number {
    return this.byKey.size;
  }

  find(key: Key): Value | undefined {
    return this.byKey.get(key);
  }

  acquire(key: Key, create: () => Value): Value {
    let value = this.byKey.get(key);
    if (!value) {
      this.byKey.set(key, (value = create()));
      this.entries.set(value, { key, users: 0 });
    }
    return this.retain(value);
  }

  /** Adds a user to something already in the pool. */
  retain(value: Value): Value {
    this.entries.get(value)!.users++;
    this.unused.delete(value);
    return value;
  }

  release(value: Value): void {
    const entry = this.entries.get(value);
    if (entry && --entry.users === 0) this.unused.add(value);
  }

  values(): Iterable<Value> {
    return this.byKey.values();
  }

  /** Frees what nobody holds, and tells whether there was any. */
  sweep(): boolean {
    if (this.unused.size === 0) return false;
    for (const value of this.unused) {
      this.byKey.delete(this.entries.get(value)!.key);
      this.entries.delete(value);
      this.unused.delete(value);
      value.dispose();
    }
    return true;
  }
}
