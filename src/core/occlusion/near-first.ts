import { refill } from '../placements';

/** A binary heap of things by distance. A thing is two whole numbers: its kind, and which of that kind it is. */
export class NearFirst {
  size = 0;
  /** Set this before each `add`. It is a field, as a fraction that is passed to a function is allocated. */
  distance = 0.5;
  /** Of the last that was taken. */
  kind = 0;
  /** Three numbers for each: distance, kind and item. */
  private heap = new Float64Array(3 * 256);

  add(kind: number, item: number): void {
    if (3 * this.size === this.heap.length) this.heap = refill(new Float64Array(6 * this.size), this.heap);
    const { heap, distance } = this;
    let at = this.size++;
    for (let parent; at > 0 && heap[3 * (parent = (at - 1) >> 1)] > distance; at = parent) this.move(parent, at);
    heap[3 * at] = distance;
    heap[3 * at + 1] = kind;
    heap[3 * at + 2] = item;
  }

  take(): number {
    const { heap } = this;
    const item = heap[2] | 0;
    const last = --this.size;
    this.kind = heap[1] | 0;
    let at = 0;
    for (let child = 1; child < last; at = child, child = 2 * at + 1) {
      if (child + 1 < last && heap[3 * child + 3] < heap[3 * child]) child++;
      if (heap[3 * child] >= heap[3 * last]) break;
      this.move(child, at);
    }
    this.move(last, at);
    return item;
  }

  private move(from: number, to: number): void {
    for (let field = 0; field < 3; field++) this.heap[3 * to + field] = this.heap[3 * from + field];
  }
}
