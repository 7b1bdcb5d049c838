import { REVISION, type Light, type Mesh, type MeshStandardMaterial, type Object3D } from 'three';
import type { SceneData } from '../../scenes/scene-data';

/** A hash of what decides a scene's pictures, so that a stored reference is used only while it is right. */
export function hashScene({ models, views, lights, fog }: SceneData): string {
  let hash = 0x811c9dc5;
  const addBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView): void => {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  };
  const addValues = (...values: unknown[]): void => addBytes(new TextEncoder().encode(JSON.stringify(values)));
  const addObject = (object: Object3D): void => {
    const { geometry, material, color, intensity } = object as Partial<Mesh & Light>;
    addValues(object.position, object.quaternion, object.scale, color, intensity);
    if (!geometry) return;
    for (const attribute of [geometry.index, ...Object.values(geometry.attributes)]) {
      if (attribute) addBytes(attribute.array);
    }
    for (const each of [material].flat() as MeshStandardMaterial[]) {
      addValues(each.type, each.name, each.color, each.roughness, each.metalness, each.opacity, each.side);
    }
  };

  addValues(REVISION, views, fog);
  lights.traverse(addObject);
  for (const model of models) {
    model.object.traverse(addObject);
    addBytes(model.placements);
  }
  return (hash >>> 0).toString(16);
}
