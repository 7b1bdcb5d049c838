import { Matrix4, Vector3, type BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { runToEnd } from '../../core/sliced-jobs';
import { mergeMeshes } from '../../levels/merge-meshes';
import { Shape } from '../../render/shape';
import type { NodeWatch } from '../../graph/watch/node-watch';

export { PartRig } from './part-rig';

/** The positions and normals of some meshes as one geometry, centred. `offset` is set to its place in the first mesh. */
export function joinPartShape(nodes: readonly NodeWatch[], offset: Matrix4): BufferGeometry {
  const toFirst = nodes[0].matrixTo(null, new Matrix4()).invert();
  const merging = mergeMeshes(
    nodes.flatMap((node, part) => {
      const { mesh, runs } = node.mesh!;
      const matrix = node.matrixTo(null, new Matrix4()).premultiply(toFirst);
      return runs.map(({ start, count }) => ({ geometry: mesh.geometry, start, count, matrix, material: part, part }));
    }),
  );
  const geometry = mergeGeometries(
    runToEnd(merging).map(({ attributes: { position, normal }, indices }) => {
      const piece = new Shape({ attributes: normal ? { position, normal } : { position }, indices }).geometry;
      if (!normal) piece.computeVertexNormals();
      return piece;
    }),
  );
  geometry.computeBoundingBox();
  offset.makeTranslation(geometry.boundingBox!.getCenter(new Vector3()));
  return geometry.center();
}
