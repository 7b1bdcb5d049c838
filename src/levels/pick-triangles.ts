import type { Attributes, Primitive } from './source-model';

/** A primitive of these triangles, with only the vertices that they use. */
export function pickTriangles(source: Primitive, triangles: Uint32Array): Primitive {
  const numbers = new Map<number, number>();
  const indices = new Uint32Array(triangles.length * 3).map((_none, at) => {
    const vertex = source.indices[triangles[Math.floor(at / 3)] * 3 + (at % 3)];
    return numbers.get(vertex) ?? numbers.set(vertex, numbers.size).size - 1;
  });
  const used = Uint32Array.from(numbers.keys());
  const attributes = {} as Attributes;
  for (const [name, { array, itemSize }] of Object.entries(source.attributes)) {
    const kept = new Float32Array(used.length * itemSize);
    for (let at = 0; at < kept.length; at++)
      kept[at] = array[used[Math.floor(at / itemSize)] * itemSize + (at % itemSize)];
    attributes[name] = { array: kept, itemSize };
  }
  const { material, parts, hiddenFrom } = source;
  return { material, attributes, indices, parts: used.map((vertex) => parts[vertex]), hiddenFrom };
}

export function numberTriangles({ indices }: Primitive): Uint32Array {
  return Uint32Array.from({ length: indices.length / 3 }, (_none, at) => at);
}
