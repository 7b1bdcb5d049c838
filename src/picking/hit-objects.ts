import type { Object3D } from 'three';
import { ownPlace, shallowCopy } from '../render/internals';

const LEAST_TO_PRUNE = 256;

/** The objects for one source, by instance. */
class ByInstance extends Map<string | number | undefined, WeakRef<Object3D>> {
  private pruneAt = LEAST_TO_PRUNE;

  prune(): void {
    if (this.size < this.pruneAt) return;
    for (const [id, object] of this) if (!object.deref()) this.delete(id);
    this.pruneAt = LEAST_TO_PRUNE + 2 * this.size;
  }
}

/** Objects for hits to name. R3F ends a hover when the object changes, so each lasts as long as anyone holds it. */
export class HitObjects {
  private readonly known = new WeakMap<Object3D, Map<string, ByInstance>>();

  /** Sources with the same `name` share one, which is a copy of the last of them. */
  find(source: Object3D, parent: Object3D, instanceId: string | number | undefined, name = source.uuid): Object3D {
    const byName = this.known.get(parent) ?? this.known.set(parent, new Map()).get(parent)!;
    const byInstance = byName.get(name) ?? byName.set(name, new ByInstance()).get(name)!;
    const known = byInstance.get(instanceId)?.deref();
    if (known) return shallowCopy(source, { ...ownPlace(parent, known.matrixWorld), uuid: known.uuid }, known);
    byInstance.prune();
    const copy = shallowCopy(source, { ...ownPlace(parent), uuid: `${source.uuid}/${parent.id}/${instanceId}` });
    byInstance.set(instanceId, new WeakRef(copy));
    return copy;
  }
}
