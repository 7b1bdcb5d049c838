import { Group, MathUtils, Matrix3, Matrix4, Object3D, type Material, type Mesh } from 'three';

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
  return 'material' in source ? Object.defineProperty(standIn, 'material', borrowMaterial(standIn)) : standIn;
}

/** A veil swaps the material and puts it back, after which the stand-in must follow its source's again. */
function borrowMaterial(standIn: Object3D): PropertyDescriptor {
  const readSource = (): Mesh['material'] => (Object.getPrototypeOf(standIn) as Mesh).material;
  let swapped: Material | null = null;
  return {
    get: () => swapped ?? readSource(),
    set: (material: Material) => (swapped = material === readSource() ? null : material),
  };
}
