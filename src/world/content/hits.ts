import type { Intersection, Matrix4 } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import { isFadedOut } from '../../graph/groups';
import { isClipped } from '../../picking/is-clipped';
import type { Clipping } from '../../render/backend';
import type { Component } from '../handle/component';
import type { LODInstance } from '../handle/instance-input';
import { LODGroup } from '../handle/lod-group';

/** What the kit adds to a hit, and so to a pointer event. */
export interface LODHit {
  /** The nearest named node at or above the mesh that was hit. */
  part: LODPartInfo | null;
  /** How far `point` may lie from the source's surface, in world units. It is 0 unless the source is not in memory. */
  pointError: number;
  /** The instance's `id`, or else its index. */
  instanceId?: string | number;
  /** The item of `instances`, unless that is a typed array. */
  instance?: LODInstance | Matrix4;
}

/** What a hit is on. `number` is the part's place among the model's parts, or -1. */
export interface HitPlace extends Pick<LODHit, 'part' | 'pointError'> {
  number: number;
  instance: number;
}

/** Adds the part and the instance to a hit. False when what it hit does not show. */
export function describeHit(hit: Intersection, place: HitPlace, component: Component, clipping: Clipping): boolean {
  const { part, pointError, number, instance } = place;
  const { instances } = component;
  if (!isPickable(component, part) || isClipped(hit, clipping)) return false;
  Object.assign(
    hit,
    { part, pointError },
    instances && { instanceId: instances.idAt(instance), instance: instances.itemAt(instance) },
  );
  // R3F tells hovered things apart by `index` too.
  if (number >= 0) hit.index = number;
  return true;
}

export function isPickable({ styles, isShown, group }: Component, part: LODPartInfo | null): boolean {
  const { pickable, shownOpacity } = styles.resolvePart(part);
  return isShown && pickable !== false && shownOpacity > 0 && !isFadedOut(group);
}

/** For hits that R3F found by itself, on meshes with handlers of their own. */
export function acceptHit(hit: Intersection): boolean {
  if (isFadedOut(hit.object)) return false;
  if ('part' in hit) return true;
  for (let above = hit.object.parent; above; above = above.parent) {
    const isAccepted = above instanceof LODGroup ? above.handle?.acceptHit(hit) : undefined;
    if (isAccepted !== undefined) return isAccepted;
  }
  return true;
}
