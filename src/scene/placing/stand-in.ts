import { Group, Matrix4, Object3D, type Mesh } from 'three';

const BORROWED_FIELDS = ['geometry', 'material'] as const;

export class StandInGroup extends Group {
  /** Stand-ins carry world matrices of their own. */
  override updateMatrixWorld(): void {}

  /** The owner picks among its meshes itself. */
  override raycast(): false {
    return false;
  }
}

/** An object that inherits from one of the user's, so that its values stay live, but stands somewhere else. */
export function createAlias<Source extends Object3D>(source: Source, parent: Object3D, uuid: string): Source {
  const alias = Object.create(source) as Record<keyof Object3D | '__r3f' | '_listeners', unknown>;
  alias.uuid = uuid;
  alias.parent = parent;
  alias.children = [];
  alias.matrixWorld = new Matrix4();
  alias.matrixAutoUpdate = alias.matrixWorldAutoUpdate = false;
  // The source may be mounted elsewhere, with handlers and listeners of its own.
  alias.__r3f = alias._listeners = undefined;
  return alias as unknown as Source;
}

/** An alias that three can draw. */
export function createStandIn<Source extends Object3D>(source: Source, parent: Object3D): Source {
  const { id, uuid, modelViewMatrix, normalMatrix } = new Object3D();
  // The source may be claimed by a batch.
  const { intersectsFrustum } = Object.getPrototypeOf(source) as Object3D;
  const own = { id, visible: true, modelViewMatrix, normalMatrix, intersectsFrustum };
  const standIn = Object.defineProperties(createAlias(source, parent, uuid), Object.getOwnPropertyDescriptors(own));
  for (const field of BORROWED_FIELDS)
    if (field in source) Object.defineProperty(standIn, field, borrow(standIn, field));
  return standIn;
}

/** What is swapped while three lists the scene is put back, after which the stand-in must follow its source's again. */
function borrow(standIn: Object3D, field: keyof Mesh): PropertyDescriptor {
  const readSource = (): unknown => (Object.getPrototypeOf(standIn) as Mesh)[field];
  let swapped: unknown = null;
  return {
    get: () => swapped ?? readSource(),
    set: (value: unknown) => (swapped = value === readSource() ? null : value),
  };
}
