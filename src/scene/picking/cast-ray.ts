import { Sphere, type Intersection, type Object3D, type Raycaster } from 'three';
import type { Owner } from '../placing/owner';
import type { NodeWatch } from '../watch/node-watch';
import { describeHit } from './describe-hit';
import { findHitObject } from './find-hit-object';

/** Takes the hits on one node in one instance. */
export type KeepHits = (found: Intersection[], node: NodeWatch, instance: number) => void;

const sphere = new Sphere();

/**
 * Casts a ray at a component's source meshes, whatever level is drawn, so that points are exact. Returns false when
 * that has dealt with the group's children too.
 */
export function castRay(owner: Owner, raycaster: Raycaster, hits: Intersection[]): false | undefined {
  const { template, loose, group } = owner;
  owner.source?.tiles?.castRay(raycaster, hits);
  if (!template) return undefined;
  const kept: { hit: Intersection; node: NodeWatch; instance: number }[] = [];
  const keep: KeepHits = (found, node, instance) => {
    for (const hit of found) {
      if (!node.isBoundary) hit.object = node.object;
      if (describeHit(hit, owner, node, instance)) kept.push({ hit, node, instance });
    }
  };

  owner.world.batching.loaded?.castRay(owner, raycaster, keep);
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
