import { InstancedMesh, Matrix4, Mesh, Ray, type Intersection, type Raycaster } from 'three';
import { crossesPlacement } from '../../core/ray';
import type { Owner } from '../placing/owner';
import type { PlacedPiece } from '../placing/placed-piece';
import { createStandIn } from '../placing/stand-in';
import type { KeepHits } from './cast-ray';
import { MemberIndex } from './member-index';
import type { RayTrees } from './ray-trees';

const toWorld = new Matrix4();
const matrix = new Matrix4();
const localRay = new Ray();

/** Casts a ray at the source meshes that a component's batches stand in for. */
export function castAtBatches(owner: Owner, raycaster: Raycaster, trees: RayTrees, keep: KeepHits): void {
  for (const placed of owner.placed.values()) {
    forEachCopyOnRay(placed, raycaster.ray, (copy) => castAtCopy(placed, copy, raycaster, trees, keep));
  }
}

export function forEachCopyOnRay({ crowds, ids, owner }: PlacedPiece, ray: Ray, visit: (copy: number) => void): void {
  const { placements, sharedIndex } = owner.world.population;
  const index = crowds[0]?.index;
  if (!index || index === sharedIndex) {
    return ids.forEach((id, copy) => placements.isDrawable(id) && crossesPlacement(ray, placements, id) && visit(copy));
  }
  for (const crowd of crowds) {
    crowd.index!.refresh();
    crowd.index!.castRay(ray, (id) => visit(placements.instances[id]));
  }
}

function castAtCopy(placed: PlacedPiece, copy: number, raycaster: Raycaster, trees: RayTrees, keep: KeepHits): void {
  const { piece, owner, repeats } = placed;
  const bundle = piece.bundles[placed.levelOf(copy)];
  if (!bundle?.isReady || !raycaster.layers.isEnabled(0)) return;
  const members = MemberIndex.of(piece, bundle);
  owner.world.population.placements.getMatrix(placed.ids[copy], toWorld);
  localRay.copy(raycaster.ray).applyMatrix4(matrix.copy(toWorld).invert());
  members.castRay(localRay, (part) => {
    const node = bundle.members[part];
    if (bundle.omitted.has(part)) return;
    const { raycast } = node.object;
    let found: Intersection[] = [];
    if (raycast === Mesh.prototype.raycast || raycast === InstancedMesh.prototype.raycast) {
      found = trees.cast(node.mesh!, members.placements.getMatrix(part, matrix).premultiply(toWorld), raycaster);
      if (piece.repeater) for (const hit of found) hit.instanceId = copy % repeats;
    } else {
      const standIn = createStandIn(node.object, owner.group);
      standIn.matrixWorld.multiplyMatrices(
        owner.getCopyMatrix(Math.floor(copy / repeats), matrix),
        node.matrixTo(null, new Matrix4()),
      );
      standIn.raycast(raycaster, found);
    }
    keep(found, node, Math.floor(copy / repeats));
  });
}
