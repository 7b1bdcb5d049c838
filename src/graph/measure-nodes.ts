import { Box3, Matrix4, type BufferGeometry, type InstancedMesh, type Mesh } from 'three';
import { KitMesh } from './groups';
import { bufferOf, isOnGpuOnly } from './watch/attributes';
import type { NodeWatch } from './watch/node-watch';

const IDENTITY = new Matrix4();
const matrix = new Matrix4();
const box = new Box3();
const measured = new WeakMap<object, { version: number; bounds: Box3 }>();

/** The bounds of some nodes in their model's space, or in that which `fromModel` leads to. */
export function measureNodes(nodes: readonly NodeWatch[], target = new Box3(), fromModel = IDENTITY): Box3 {
  target.makeEmpty();
  for (const node of nodes) {
    const bounds = ownBounds(node);
    if (bounds) target.union(box.copy(bounds).applyMatrix4(node.matrixTo(null, matrix).premultiply(fromModel)));
  }
  return target;
}

/** The bounds of an object's own geometry, in its own space. */
function ownBounds({ object, mesh }: NodeWatch): Box3 | null {
  if (mesh?.posedBounds) return mesh.posedBounds;
  if (object instanceof KitMesh) return null;
  if (mesh && isOnGpuOnly(mesh.mesh.geometry)) {
    const { boundingBox, boundingSphere } = mesh.mesh.geometry;
    return boundingBox ?? boundingSphere?.getBoundingBox(new Box3()) ?? null;
  }
  if (mesh && !mesh.refusal && !('computeBoundingBox' in object)) return measurePositions(mesh.mesh.geometry);
  const holder = 'computeBoundingBox' in object ? (object as InstancedMesh) : (object as Partial<Mesh>).geometry;
  if (holder && !holder.boundingBox) holder.computeBoundingBox();
  return holder?.boundingBox ?? null;
}

/** The geometry's own box may be from before an edit. */
function measurePositions({ attributes: { position } }: BufferGeometry): Box3 {
  const { version } = bufferOf(position);
  let known = measured.get(position);
  if (known?.version !== version)
    measured.set(position, (known = { version, bounds: new Box3().setFromBufferAttribute(position as never) }));
  return known.bounds;
}
