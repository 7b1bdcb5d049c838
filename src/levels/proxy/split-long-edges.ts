import { createShell, listPositions, type Shell } from './shell';

/** Halves every edge that is longer than `mostLength` until none is. Neighbours halve an edge alike, so no cracks open. */
export function splitLongEdges(shell: Shell, mostLength: number): Shell {
  const positions = [...listPositions(shell)];
  const indices: number[] = [];
  const lengthOf = (from: number, to: number): number =>
    Math.hypot(...[0, 1, 2].map((axis) => positions[from * 3 + axis] - positions[to * 3 + axis]));
  const add = (corners: number[]): void => {
    const lengths = corners.map((vertex, at) => lengthOf(vertex, corners[(at + 1) % 3]));
    const longest = lengths.indexOf(Math.max(...lengths));
    if (lengths[longest] <= mostLength) return void indices.push(...corners);
    const [from, to, apex] = corners.map((_none, at) => corners[(longest + at) % 3]);
    const middle = positions.length / 3;
    positions.push(...[0, 1, 2].map((axis) => (positions[from * 3 + axis] + positions[to * 3 + axis]) / 2));
    add([from, middle, apex]);
    add([middle, to, apex]);
  };
  for (let at = 0; at < shell.indices.length; at += 3) add([...shell.indices.subarray(at, at + 3)]);
  return indices.length === shell.indices.length ? shell : createShell(Float32Array.from(positions), indices);
}
