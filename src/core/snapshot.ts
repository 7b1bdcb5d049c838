/** The values that something had at the last look. They are compared one by one, as sums and hashes can cancel. */
export class Snapshot {
  private readonly values: unknown[] = [];
  private count = 0;
  private differs = false;

  /** Values must come in the same order each time. */
  note(value: unknown): this {
    if (this.values[this.count] !== value) {
      this.values[this.count] = value;
      this.differs = true;
    }
    this.count++;
    return this;
  }

  /** Ends a look, and tells whether it differed from the last. */
  end(): boolean {
    const differs = this.differs || this.count !== this.values.length;
    if (differs) this.values.length = this.count;
    this.count = 0;
    this.differs = false;
    return differs;
  }
}
