import type { Intersection, Material, Mesh, Plane } from 'three';
import type { Clipping } from '../render/backend';

/** three's rays hit what clipping planes have cut away. */
export function isClipped({ point, object, face }: Intersection, clipping: Clipping): boolean {
  const cuts = (plane: Plane): boolean => plane.distanceToPoint(point) < 0;
  if (clipping.clippingPlanes.some(cuts)) return true;
  const { material: own } = object as Mesh;
  const material: Material | undefined = Array.isArray(own) ? own[face?.materialIndex ?? 0] : own;
  if (!clipping.localClippingEnabled || !material?.clippingPlanes?.length) return false;
  return material.clipIntersection ? material.clippingPlanes.every(cuts) : material.clippingPlanes.some(cuts);
}
