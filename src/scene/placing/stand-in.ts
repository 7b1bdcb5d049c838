import { MathUtils, Matrix3, Matrix4, Object3D } from 'three';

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
  return Object.create(source, Object.getOwnPropertyDescriptors(own)) as Source;
}
