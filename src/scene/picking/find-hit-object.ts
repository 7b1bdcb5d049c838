import { Matrix4, type Object3D } from 'three';
import type { Owner } from '../placing/owner';
import { familyOf } from '../../core/level-names';
import type { NodeWatch } from '../watch/node-watch';
import { HitObjects } from './hit-objects';

const hitObjects = new HitObjects();
const copyMatrix = new Matrix4();
const nodeMatrix = new Matrix4();

/**
 * The object that a hit on a node names. R3F finds handlers through its parents, and ends a hover when the next hit
 * names another. So a mesh that is not mounted has a lasting stand-in, and so has a part through all authored levels.
 */
export function findHitObject(owner: Owner, node: NodeWatch, instance: number): Object3D {
  const { isMounted, layout } = owner.template!;
  const set = layout.levelOf(node)?.piece.set;
  if (isMounted && (!set || hasHandlers(node, set.anchor))) return node.object;

  const name = set && `${set.levels[0].object.uuid}/${familyOf(owner.partTable!.partOf(node)?.id ?? '')}`;
  const parent = isMounted ? set!.anchor.object : owner.group;
  const standIn = hitObjects.find(node.object, parent, owner.instances?.idAt(instance), name ?? undefined);
  standIn.matrixWorld.multiplyMatrices(owner.getCopyMatrix(instance, copyMatrix), node.matrixTo(null, nodeMatrix));
  return standIn;
}

function hasHandlers(node: NodeWatch, below: NodeWatch): boolean {
  const { __r3f: instance } = node.object as { __r3f?: { eventCount: number } };
  return node !== below && (!!instance?.eventCount || hasHandlers(node.parent!, below));
}
