import { MeshoptEncoder } from 'meshoptimizer/encoder';
import type { Attributes, Primitive, SourceMaterial } from '../source-model';
import { countVertices, CUT_DEPTH, MATERIAL, PART, type JoinedMesh } from './joined-mesh';

/** One compact primitive for each material in use, with the triangles in the mesh's order. `withLocks` locks its cuts. */
export function toPrimitives(mesh: JoinedMesh, withLocks = false): Primitive[] {
  const renamed = new Int32Array(countVertices(mesh)).fill(-1);
  const used = new Uint32Array(renamed.length);
  return groupByMaterial(mesh).map(([material, indices]) => {
    let count = 0;
    for (let at = 0; at < indices.length; at++) {
      const vertex = indices[at];
      if (renamed[vertex] < 0) used[(renamed[vertex] = count++)] = vertex;
      indices[at] = renamed[vertex];
    }
    const attributes = {} as Attributes;
    for (const [name, itemSize] of mesh.layout.attributesByMaterial.get(material)!) {
      const array = new Float32Array(count * itemSize);
      gather(mesh, used, mesh.layout.slots.get(name)!.offset, itemSize, array);
      attributes[name] = { array, itemSize };
    }
    const parts = new Uint32Array(count);
    gather(mesh, used, PART, 1, parts);
    if (!withLocks) return { material, attributes, indices, parts };
    const depths = new Float32Array(count);
    gather(mesh, used, CUT_DEPTH, 1, depths);
    return { material, attributes, indices, parts, locked: new Uint8Array(depths.map((depth) => +(depth < Infinity))) };
  });
}

/** Orders triangles for the vertex cache. Blended ones keep their order, which shows. */
export function orderForCache(mesh: JoinedMesh, materials: readonly SourceMaterial[]): JoinedMesh {
  const { vertices, layout } = mesh;
  const indices = new Uint32Array(mesh.indices.length);
  const blended: number[] = [];
  let opaqueCount = 0;
  for (let at = 0; at < indices.length; at++) {
    const vertex = mesh.indices[at];
    if (materials[vertices[vertex * layout.stride + MATERIAL]].blended) blended.push(vertex);
    else indices[opaqueCount++] = vertex;
  }
  indices.set(blended, opaqueCount);
  const [renamed, usedCount] = MeshoptEncoder.reorderMesh(indices.subarray(0, opaqueCount), true, false);
  const original = new Uint32Array(usedCount);
  for (let vertex = 0; vertex < renamed.length; vertex++) {
    if (renamed[vertex] < usedCount) original[renamed[vertex]] = vertex;
  }
  for (let at = 0; at < opaqueCount; at++) indices[at] = original[indices[at]];
  return { layout, vertices, indices };
}

function groupByMaterial({ vertices, indices, layout }: JoinedMesh): [material: number, indices: Uint32Array][] {
  // Neighbouring triangles mostly share a material, so runs of them are moved at once.
  const runsByMaterial = new Map<number, { bounds: number[]; indexCount: number }>();
  for (let start = 0, end = 0; start < indices.length; start = end) {
    const material = vertices[indices[start] * layout.stride + MATERIAL];
    while (end < indices.length && vertices[indices[end] * layout.stride + MATERIAL] === material) end += 3;
    const runs = runsByMaterial.get(material) ?? { bounds: [], indexCount: 0 };
    runsByMaterial.set(material, runs);
    runs.bounds.push(start, end);
    runs.indexCount += end - start;
  }
  return [...runsByMaterial]
    .sort(([first], [second]) => first - second)
    .map(([material, { bounds, indexCount }]) => {
      const own = new Uint32Array(indexCount);
      for (let run = 0, to = 0; run < bounds.length; run += 2) {
        for (let at = bounds[run]; at < bounds[run + 1]; at++) own[to++] = indices[at];
      }
      return [material, own];
    });
}

function gather(
  mesh: JoinedMesh,
  used: Uint32Array,
  offset: number,
  size: number,
  target: Float32Array | Uint32Array,
): void {
  const { vertices, layout } = mesh;
  for (let vertex = 0, to = 0; to < target.length; vertex++) {
    const from = used[vertex] * layout.stride + offset;
    for (let item = 0; item < size; item++) target[to++] = vertices[from + item];
  }
}
