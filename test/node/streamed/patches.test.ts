import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyBox, growBoxByPoints } from '../../../src/core/box';
import { gatherPatch } from '../../../src/core/occlusion/patches';
import { findPatches } from '../../../src/formats/tileset/patches';

const VERTICES = 3000;

function listTriangles(positions: Float32Array, indices: Uint32Array): string[] {
  const corners = Array.from(indices, (vertex) => positions.subarray(3 * vertex, 3 * vertex + 3).join());
  return Array.from({ length: indices.length / 3 }, (_none, at) => corners.slice(3 * at, 3 * at + 3).join(' '));
}

test("a primitive's patches hold each of its triangles once, within their bounds", () => {
  const points = fc.float32Array({ minLength: 3 * VERTICES, maxLength: 3 * VERTICES, min: -99, max: 99, noNaN: true });
  const vertex = fc.nat(VERTICES - 1);
  const faces = fc.array(fc.tuple(vertex, vertex, vertex), { maxLength: 900, size: 'max' });
  const property = fc.property(points, faces, (positions, faces) => {
    const indices = Uint32Array.from(faces.flat());
    const attributes = { position: { array: positions, itemSize: 3 } };
    const { triangles, boxes } = findPatches({ material: 0, attributes, indices, parts: new Uint32Array(VERTICES) });
    const found: string[] = [];
    for (let patch = 0; 6 * patch < boxes.length; patch++) {
      const mesh = gatherPatch(positions, indices, triangles, patch);
      expect([...boxes.subarray(6 * patch, 6 * patch + 6)]).toEqual(growBoxByPoints(emptyBox(), mesh[0]));
      found.push(...listTriangles(...mesh));
    }
    expect(found.sort()).toEqual(listTriangles(positions, indices).sort());
  });
  fc.assert(property, { seed: 8, numRuns: 10 });
});
