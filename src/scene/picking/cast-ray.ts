import { InstancedMesh, Matrix4, Mesh, Ray, Sphere, type Intersection, type Object3D, type Raycaster } from 'three';
import { crossesPlacement } from '../../core/ray';
import type { Owner } from '../placing/owner';
import type { PlacedPiece } from '../placing/placed-piece';
import { createStandIn } from '../placing/stand-in';
import type { NodeWatch } from '../watch/node-watch';
import { describeHit } from './describe-hit';
import { findHitObject } from './find-hit-object';
import { MemberIndex } from './member-index';

const toWorld = new Matrix4();
const matrix = new Matrix4();
const localRay = new Ray();
const sphere = new Sphere();

/**
 * Casts a ray at a component's source meshes, whatever level is drawn, so that points are exact. Returns false when
 * that has dealt with the group's children too.
 */
export function castRay(owner: Owner, raycaster: Raycaster, hits: Intersection[]): false | undefined {
  const { template, loose, group } = owner;
  const tiles = owner.source?.tiles;
  if (tiles) forEachCopyOnRay(tiles, raycaster.ray, (copy) => tiles.castRay(copy, raycaster, hits));
  if (!template) return undefined;
  const kept: { hit: Intersection; node: NodeWatch; instance: number }[] = [];
  const keep = (found: Intersection[], node: NodeWatch, instance: number): void => {
    for (const hit of found) {
      if (!node.isBoundary) hit.object = node.object;
      if (describeHit(hit, owner, node, instance)) kept.push({ hit, node, instance });
    }
  };

  for (const placed of owner.placed.values()) {
    forEachCopyOnRay(placed, raycaster.ray, (copy) => castAtCopy(placed, copy, raycaster, keep));
  }
  for (const node of loose.nodes) {
    loose.objectsOf(node).forEach((object, instance) => keep(castAtLoose(object, node, raycaster), node, instance));
  }
  // Nearest last, as hits that share a stand-in leave it standing for the last of them.
  for (const { hit, node, instance } of kept.sort((a, b) => b.hit.distance - a.hit.distance)) {
    if (!node.isBoundary) hit.object = findHitObject(owner, node, instance);
    hits.push(hit);
  }
  return template.root.object === group ? false : undefined;
}

function castAtLoose(object: Object3D, { mesh, isBoundary }: NodeWatch, raycaster: Raycaster): Intersection[] {
  const bounds = mesh?.posedBounds;
  if (!bounds) return raycaster.intersectObject(object, isBoundary);
  if (!raycaster.ray.intersectsSphere(bounds.getBoundingSphere(sphere).applyMatrix4(object.matrixWorld))) return [];
  // three would test a skinned mesh against the bounds of the first pose that it saw, which a limb may have left.
  const posed = { boundingBox: bounds, boundingSphere: bounds.getBoundingSphere(sphere) };
  return raycaster.intersectObject(Object.assign(Object.create(object) as Object3D, posed), false);
}

function forEachCopyOnRay({ crowds, ids, owner }: PlacedPiece, ray: Ray, visit: (copy: number) => void): void {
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

function castAtCopy(
  placed: PlacedPiece,
  copy: number,
  raycaster: Raycaster,
  keep: (found: Intersection[], node: NodeWatch, instance: number) => void,
): void {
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
      found = owner.world.rayTrees.cast(
        node.mesh!,
        members.placements.getMatrix(part, matrix).premultiply(toWorld),
        raycaster,
      );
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
