import { Group, MathUtils, Matrix3, Matrix4, Object3D, type Mesh } from 'three';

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
export function createStandIn<Source extends Object3D>(
  source: Source,
  parent: Object3D,
  uuid = MathUtils.generateUUID(),
): Source {
  const own = {
    id: new Object3D().id,
    uuid,
    parent,
    children: [],
    visible: true,
    matrixWorld: new Matrix4(),
    modelViewMatrix: new Matrix4(),
    normalMatrix: new Matrix3(),
    matrixAutoUpdate: false,
    matrixWorldAutoUpdate: false,
    // The source may be mounted elsewhere, with handlers, listeners and a claim of its own.
    __r3f: undefined,
    _listeners: undefined,
    intersectsFrustum: (Object.getPrototypeOf(source) as Object3D).intersectsFrustum,
  };
  const standIn = Object.create(source, Object.getOwnPropertyDescriptors(own)) as Source;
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
