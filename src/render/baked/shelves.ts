export interface Rectangle {
  left: number;
  bottom: number;
  width: number;
  height: number;
}

interface Span {
  start: number;
  length: number;
}

interface Shelf extends Span {
  taken: Span[];
}

/** A rectangle goes on a shelf at most this much taller than itself, while there is room for a new shelf. */
const MOST_HEADROOM = 1.5;

/** Hands out rectangles of a square, in rows, and takes them back. */
export class Shelves {
  private readonly shelves: Shelf[] = [];

  constructor(private readonly size: number) {}

  get isEmpty(): boolean {
    return this.shelves.length === 0;
  }

  /** Null when there is no room. */
  take(width: number, height: number): Rectangle | null {
    if (width > this.size) return null;
    const [lowest] = this.shelves
      .filter((shelf) => shelf.length >= height && findGap(shelf.taken, width, this.size) >= 0)
      .sort((a, b) => a.length - b.length);
    const shelf = lowest?.length <= height * MOST_HEADROOM ? lowest : (this.addShelf(height) ?? lowest);
    if (!shelf) return null;
    const left = findGap(shelf.taken, width, this.size);
    insert(shelf.taken, { start: left, length: width });
    return { left, bottom: shelf.start, width, height };
  }

  giveBack({ left, bottom }: Rectangle): void {
    const { taken } = this.shelves.find(({ start }) => start === bottom)!;
    remove(taken, left);
    if (taken.length === 0) remove(this.shelves, bottom);
  }

  private addShelf(height: number): Shelf | null {
    const start = findGap(this.shelves, height, this.size);
    return start < 0 ? null : insert(this.shelves, { start, length: height, taken: [] });
  }
}

/** The start of the first gap among sorted spans that is long enough, or -1. */
function findGap(spans: readonly Span[], length: number, end: number): number {
  let free = 0;
  for (const span of spans) {
    if (span.start - free >= length) return free;
    free = span.start + span.length;
  }
  return end - free >= length ? free : -1;
}

function insert<Item extends Span>(spans: Item[], span: Item): Item {
  spans.splice(spans.findLastIndex(({ start }) => start < span.start) + 1, 0, span);
  return span;
}

function remove(spans: Span[], start: number): void {
  spans.splice(
    spans.findIndex((span) => span.start === start),
    1,
  );
}
