import { Box3, Matrix4, Raycaster, Vector3, type Intersection, type Object3D, type Vector2 } from 'three';
import { LEVEL_BITS } from '../../core/level-numbers';
import { NO_LEVEL } from '../../core/level-numbers';
import { type Region } from '../../core/region';
import type { DrawLevel } from '../../render/draw';
import type { LODHit } from '../../world/content/hits';
import type { Crowd } from '../../world/content/crowd';
import { LODGroup } from '../../world/handle/lod-group';
import type { Copies } from '../../world/content/copies';
import type { World } from '../../world/world';
import { handleOf } from '../handle-of';

/** What was clicked. */
export interface Target {
  group: LODGroup;
  title: string;
  hit: Intersection & LODHit;
  /** Null when three draws all of the object. */
  spot: Spot | null;
}

interface Spot {
  copies: Copies;
  copy: number;
  /** In the piece's own space. */
  point: Vector3;
}

/** Where a target is in the selection now. */
export interface Located {
  id: number;
  crowd: Crowd;
  /** The whole model, or the region of a split one that is drawn at the clicked point. */
  region: Region<DrawLevel>;
  /** `NO_LEVEL` when it has not been in view since its levels changed. */
  level: number;
}

const box = new Box3();
const matrix = new Matrix4();

/** The nearest of the world's objects at a point of the canvas, from -1 to 1 each way. */
export function findTarget({ views: { camera }, root }: World, pointer: Vector2): Target | null {
  if (!camera) return null;
  const raycaster = new Raycaster();
  raycaster.setFromCamera(pointer, camera);
  for (const hit of raycaster.intersectObject(root) as (Intersection & LODHit)[]) {
    const group = groupOf(hit.object);
    if (!group) continue;
    const name = hit.instanceId === undefined ? nameOf(group) : `${nameOf(group)} #${hit.instanceId}`;
    const title = hit.part && hit.part.name !== nameOf(group) ? `${name} › ${hit.part.name}` : name;
    return { group, title, hit, spot: findSpot(group, hit) };
  }
  return null;
}

export function locate(target: Target): Located | null {
  const { group, hit } = target;
  const handle = handleOf(group);
  if (!handle) return null;
  // New thresholds, or a new model, replace the component's pieces.
  if (!target.spot?.copies.ids.length) target.spot = findSpot(group, hit);
  const { spot } = target;
  if (!spot) return null;
  const { population } = handle.world;
  const id = spot.copies.ids[spot.copy];
  const crowd = population.placements.owners[id];
  if (!crowd) return null;
  const { root, regionCount } = crowd.hierarchy;
  let [region, level] = [root, population.levelOf(id)];
  while (level === 0 && region.children.length > 0) {
    region = region.children.reduce((a, b) => (gapTo(b, spot.point) < gapTo(a, spot.point) ? b : a));
    level = population.interiorStates(id, regionCount).levels[region.index] & LEVEL_BITS;
  }
  return { id, crowd, region, level: level < region.levels.length ? level : NO_LEVEL };
}

/** The component's name, or else its file's or its model's. */
export function nameOf(group: LODGroup): string {
  const handle = handleOf(group);
  const file = [handle?.component.props.src].flat()[0]?.split(/[?#]/)[0].split('/').pop();
  return group.name || file?.slice(-60) || handle?.watch.graph?.nodes[1]?.name || 'unnamed';
}

function groupOf(object: Object3D | null): LODGroup | null {
  return !object || object instanceof LODGroup ? object : groupOf(object.parent);
}

/** Of the instance's pieces and their copies, the smallest that holds the point. */
function findSpot(group: LODGroup, hit: Intersection & LODHit): Spot | null {
  const { component, content, world } = handleOf(group)!;
  const { instances } = component;
  let instance = 0;
  while (instances && instance < instances.count && instances.idAt(instance) !== hit.instanceId) instance++;
  let [best, leastGap]: [Spot | null, number] = [null, Infinity];
  for (const copies of content?.listCopies() ?? []) {
    const end = Math.min(copies.ids.length, (instance + 1) * copies.repeats);
    for (let copy = instance * copies.repeats; copy < end; copy++) {
      const point = hit.point
        .clone()
        .applyMatrix4(world.population.placements.getMatrix(copies.ids[copy], matrix).invert());
      const gap = gapTo(copies.crowds[0].hierarchy.root, point);
      if (gap < leastGap) [best, leastGap] = [{ copies, copy, point }, gap];
    }
  }
  return best;
}

/** With a little of the radius, which settles it for the smaller where two regions hold the point. */
function gapTo({ bounds, radius }: Region, point: Vector3): number {
  return box.setFromArray(bounds).distanceToPoint(point) + radius / 1000;
}
