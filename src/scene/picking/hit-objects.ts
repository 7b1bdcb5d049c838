import type { Object3D } from 'three';
import { createStandIn } from '../placing/stand-in';

const LEAST_TO_PRUNE = 256;

/**
 * The objects that hits on unmounted meshes name. R3F finds handlers through their parents, and ends a hover when the
 * next hit names another object, so each is kept for as long as anyone holds it.
 */
export class HitObjects {
  private readonly known = new Map<string, WeakRef<Object3D>>();
  private pruneAt = LEAST_TO_PRUNE;

  find(source: Object3D, group: Object3D, instanceId: string | number | undefined): Object3D {
    const uuid = `${group.uuid}/${source.uuid}/${instanceId}`;
    let object = this.known.get(uuid)?.deref();
    if (!object) this.known.set(uuid, new WeakRef((object = createStandIn(source, group, uuid))));
    if (this.known.size > this.pruneAt) this.prune();
    return object;
  }

  private prune(): void {
    for (const [uuid, object] of this.known) if (!object.deref()) this.known.delete(uuid);
    this.pruneAt = LEAST_TO_PRUNE + 2 * this.known.size;
  }
}
