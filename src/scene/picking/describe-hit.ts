import type { Intersection, Material, Matrix4, Mesh, Object3D, Plane, WebGLRenderer } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import { Dissolve } from '../dissolve';
import type { LODInstance } from '../placing/instance-input';
import type { LODGroup } from '../placing/lod-group';
import type { Owner } from '../placing/owner';
import type { NodeWatch } from '../watch/node-watch';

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

/** Adds the part and the instance to a hit on one of an owner's nodes. False when what it hit does not show. */
export function describeHit(hit: Intersection, owner: Owner, node: NodeWatch, instance: number): boolean {
  const template = owner.template!;
  const table = owner.partTable!;
  const { piece, level } = template.layout.levelOf(node) ?? {};
  const isDrawnLevel = !piece || owner.placed.get(piece)?.levelOf(instance) === level;
  // A hidden mesh in JSX is R3F's way to make a hit box.
  if (!isDrawnLevel || !(template.isMounted || node.isShown)) return false;
  if (node.isBoundary) return isPickable(owner, table.partOf(node));
  // Each authored level has numbers of its own, which would end a hover on a switch.
  return describePartHit(hit, owner, table.partOf(node), piece ? -1 : table.numberOf(node), instance);
}

/** The same for a hit on a part, whose `number` is its place among the model's parts or -1. */
export function describePartHit(
  hit: Intersection,
  owner: Owner,
  part: LODPartInfo | null,
  number: number,
  instance: number,
): boolean {
  const { instances, world } = owner;
  if (!isPickable(owner, part) || isClipped(hit, world.renderer)) return false;
  const described = hit as unknown as LODHit;
  described.part = part;
  described.pointError = 0;
  if (instances) {
    described.instanceId = instances.idAt(instance);
    described.instance = instances.itemAt(instance);
  }
  // R3F tells hovered things apart by `index` too.
  if (number >= 0) hit.index = number;
  return true;
}

/** For hits that R3F found by itself, on meshes with handlers of their own. */
export function acceptHit(hit: Intersection): boolean {
  if (isDissolved(hit.object)) return false;
  if ('part' in hit) return true;
  for (let above = hit.object.parent; above; above = above.parent) {
    const { owner } = above as Partial<LODGroup>;
    const node = owner?.template && owner.partTable?.nodeOf(hit.object);
    if (node) return owner.template!.isMounted && describeHit(hit, owner, node, 0);
  }
  return true;
}

function isPickable({ styles, isShown, group }: Owner, part: LODPartInfo | null): boolean {
  const { pickable, shownOpacity } = styles.resolvePart(part);
  return isShown && pickable !== false && shownOpacity > 0 && !isDissolved(group);
}

function isDissolved(object: Object3D | null): boolean {
  return object !== null && ((object instanceof Dissolve && !object.isWanted) || isDissolved(object.parent));
}

function isClipped({ point, object, face }: Intersection, renderer: WebGLRenderer): boolean {
  const cuts = (plane: Plane): boolean => plane.distanceToPoint(point) < 0;
  if (renderer.clippingPlanes.some(cuts)) return true;
  const { material: own } = object as Mesh;
  const material: Material | undefined = Array.isArray(own) ? own[face?.materialIndex ?? 0] : own;
  if (!renderer.localClippingEnabled || !material?.clippingPlanes?.length) return false;
  return material.clipIntersection ? material.clippingPlanes.every(cuts) : material.clippingPlanes.some(cuts);
}
