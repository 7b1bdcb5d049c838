const MOST_RANGES = 16;

/** Pairs of a first and a last number that cover `parts`. */
export function coverParts(parts: Iterable<Uint32Array>): number[] {
  const seen = new Set<number>();
  for (const numbers of parts) {
    for (let at = 0; at < numbers.length; at++) if (numbers[at] !== numbers[at - 1]) seen.add(numbers[at]);
  }
  return joinRanges([...seen].flatMap((part) => [part, part]));
}

/** A few sorted pairs that cover the given ones. The widest gaps stay open. */
export function joinRanges(ranges: readonly number[]): number[] {
  const pairs = Array.from({ length: ranges.length / 2 }, (_, pair) => ranges.slice(pair * 2, pair * 2 + 2));
  pairs.sort(([a], [b]) => a - b);
  const gaps: [last: number, first: number][] = [];
  let end = pairs[0][1];
  for (const [first, last] of pairs) {
    if (first > end + 1) gaps.push([end, first]);
    end = Math.max(end, last);
  }
  const widest = gaps.sort((a, b) => b[1] - b[0] - (a[1] - a[0])).slice(0, MOST_RANGES - 1);
  return [pairs[0][0], ...widest.sort(([a], [b]) => a - b).flat(), end];
}
