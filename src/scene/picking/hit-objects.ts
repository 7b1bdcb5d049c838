import type { Object3D } from 'three';
import { createStandIn } from '../placing/stand-in';

const LEAST_TO_PRUNE = 256;

/** Stand-ins for hits to name. R3F ends a hover when the object changes, so each lasts as long as anyone holds it. */
export class HitObjects {
  private readonly known = new Map<string, WeakRef<Object3D>>();
  private pruneAt = LEAST_TO_PRUNE;

  /** Sources with the same `name` share one, which stands for the last of them. */
  find(source: Object3D, parent: Object3D, instanceId: string | number | undefined, name = source.uuid): Object3D {
    const uuid = `${parent.uuid}/${instanceId}/${name}`;
    const known = this.known.get(uuid)?.deref();
    if (known) return Object.setPrototypeOf(known, source) as Object3D;
    if (this.known.size > this.pruneAt) this.prune();
    const standIn = createStandIn(source, parent, uuid);
    this.known.set(uuid, new WeakRef(standIn));
    return standIn;
  }

  private prune(): void {
    for (const [uuid, object] of this.known) if (!object.deref()) this.known.delete(uuid);
    this.pruneAt = LEAST_TO_PRUNE + 2 * this.known.size;
  }
}
