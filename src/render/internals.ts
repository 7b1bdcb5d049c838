// What the kit relies on in three and R3F beyond their documented use, whatever the renderer. See also webgl/hooks.ts.
import { Material, MathUtils, Matrix4, Object3D } from 'three';

/** A copy has its own listeners, is not mounted by R3F, and is not claimed by a batch. */
const UNSHARED_FIELDS = ['_listeners', '__r3f', 'intersectsFrustum'];

/** True when R3F has pointer handlers on this very object. */
export function hasHandlers(object: Object3D): boolean {
  return !!(object as { __r3f?: { eventCount: number } }).__r3f?.eventCount;
}

/**
 * An object of the same class with the same fields, but for those in `own`. Unlike `clone` it runs no constructor, keeps
 * hooks and uniforms, and serializes no `userData`. Given a `target`, it makes that the copy.
 */
export function shallowCopy<Thing extends object>(source: Thing, own: Partial<Thing>, target: object = {}): Thing {
  const fields: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(source);
  for (const field of UNSHARED_FIELDS) delete fields[field];
  for (const field in own)
    fields[field] = { value: own[field], writable: true, enumerable: fields[field]?.enumerable ?? true };
  for (const field in fields) fields[field].configurable = true;
  return Object.defineProperties(Object.setPrototypeOf(target, Object.getPrototypeOf(source)), fields);
}

/** The fields that let a copy of an object stand somewhere else. */
export function ownPlace(parent: Object3D, matrixWorld = new Matrix4()): Partial<Object3D> {
  return { parent, children: [], matrixWorld, matrixAutoUpdate: false, matrixWorldAutoUpdate: false };
}

/** Shallow copies of one of the app's objects or materials, which three can draw beside it, and which follow it. */
export class LiveCopies<Thing extends Object3D | Material> {
  readonly copies: Thing[] = [];
  private readonly known: Thing;
  /** For each copy. */
  private readonly ownFields: object[] = [];

  constructor(readonly source: Thing) {
    this.known = { ...source };
  }

  /** The fields in `own` do not follow the source. */
  add(own: Partial<Thing>): Thing {
    const fields = { ...createIdentity(this.source), ...own };
    this.ownFields.push(fields);
    this.copies.push(shallowCopy(this.source, fields));
    return this.copies.at(-1)!;
  }

  /** Keeps the first `count`. */
  truncate(count: number): void {
    this.copies.length = this.ownFields.length = Math.min(count, this.copies.length);
  }

  /** Only what the app has changed is handed on, so a copy keeps what three has worked out for it. */
  follow(): void {
    const { source, known } = this;
    for (const field in source) {
      if (Object.is(source[field], known[field])) continue;
      known[field] = source[field];
      if (UNSHARED_FIELDS.includes(field)) continue;
      this.copies.forEach(
        (copy, at) => Object.hasOwn(this.ownFields[at], field) || Reflect.set(copy, field, source[field]),
      );
    }
  }
}

/** What three tells things apart by, and the matrices that it writes as it draws one. */
function createIdentity(source: Object3D | Material): object {
  if ('isMaterial' in source)
    return { id: (new Material() as Material & { id: number }).id, uuid: MathUtils.generateUUID() };
  const { id, uuid, modelViewMatrix, normalMatrix } = new Object3D();
  return { id, uuid, modelViewMatrix, normalMatrix };
}

/** A material that follows another in all but `own` and its id, which three sorts opaque things by, and which may be set. */
export function deriveMaterial(source: Material, own: Partial<Material>): Material {
  return Object.assign(Object.create(source, { id: { value: 0, writable: true } }), own, { _listeners: undefined });
}

/** three has no instanced lines, but picks what a call draws by these flags, whatever the class. */
export function drawAsLines(mesh: Object3D): void {
  Object.assign(mesh, { isMesh: false, isLine: true, isLineSegments: true });
}
