import { Box3, Matrix4, type BufferGeometry, type InstancedMesh, type Mesh } from 'three';
import { bufferOf } from '../watch/attributes';
import type { NodeWatch } from '../watch/node-watch';
import type { Instances } from './instances';
import type { Owner } from './owner';
import { PartMesh } from './part-mesh';

const matrix = new Matrix4();
const nodeMatrix = new Matrix4();
const box = new Box3();
const measured = new WeakMap<object, { version: number; bounds: Box3 }>();

/** The bounds of an object's own geometry, in its own space. */
function ownBounds({ object, mesh }: NodeWatch): Box3 | null {
  if (mesh?.posedBounds) return mesh.posedBounds;
  if (object instanceof PartMesh) return null;
  if (mesh && !mesh.refusal && !('computeBoundingBox' in object)) return measurePositions(mesh.mesh.geometry);
  const holder = 'computeBoundingBox' in object ? (object as InstancedMesh) : (object as Partial<Mesh>).geometry;
  if (holder && !holder.boundingBox) holder.computeBoundingBox();
  return holder?.boundingBox ?? null;
}

/** The geometry's own box may be from before an edit. */
export function measurePositions({ attributes: { position } }: BufferGeometry): Box3 {
  const { version } = bufferOf(position);
  let known = measured.get(position);
  if (known?.version !== version)
    measured.set(position, (known = { version, bounds: new Box3().setFromBufferAttribute(position as never) }));
  return known.bounds;
}

/** The bounds of some nodes: in the world, for an owner's first copy, or else in the model. */
export function measureNodes(nodes: readonly NodeWatch[], owner: Owner | null, target: Box3): Box3 {
  target.makeEmpty();
  if (owner?.copyCount) owner.getCopyMatrix(0, matrix);
  else matrix.identity();
  for (const node of nodes) {
    const bounds = ownBounds(node);
    if (bounds) target.union(box.copy(bounds).applyMatrix4(node.matrixTo(null, nodeMatrix).premultiply(matrix)));
  }
  return target;
}

/** The bounds of all copies of a model, in its component's space. */
export function measureCopies(model: Box3, instances: Instances | null): Box3 {
  if (!instances) return model;
  const copies = new Box3();
  for (let at = 0; at < instances.count; at++)
    copies.union(box.copy(model).applyMatrix4(instances.getMatrix(at, matrix)));
  return copies;
}
