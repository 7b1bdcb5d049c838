import { Frustum, type Material, type Mesh, type MeshPhysicalMaterial, type Object3D, type Sprite } from 'three';
import type { View } from '../core/view';
import { hasTwoPasses, isBlended } from '../render/draw';

/** The GL calls that three makes for some objects in a view, its pass for glass with transmission included. */
export function countDraws(objects: readonly Object3D[], { viewProjection, reversedDepth }: View): number {
  const frustum = new Frustum().setFromProjectionMatrix(viewProjection, undefined, reversedDepth);
  const isInView = (object: Object3D): boolean =>
    !object.frustumCulled ||
    ('isSprite' in object ? frustum.intersectsSprite(object as Sprite) : frustum.intersectsObject(object));
  const materials = objects
    .flatMap((object) => {
      const { material, geometry } = object as Partial<Mesh>;
      if (!material || !isShown(object) || !isInView(object)) return [];
      return Array.isArray(material)
        ? geometry!.groups.map(({ materialIndex = 0 }) => material[materialIndex])
        : [material];
    })
    .filter((material) => material?.visible);
  const hasTransmission = materials.some(isTransmissive);
  const countCalls = (material: Material): number => {
    const isInFirstPass =
      hasTransmission && (!isBlended(material) || (isTransmissive(material) && hasTwoPasses(material, true)));
    return (hasTwoPasses(material) ? 2 : 1) + Number(isInFirstPass);
  };
  return materials.reduce((sum, material) => sum + countCalls(material), 0);
}

function isTransmissive(material: Material): boolean {
  return (material as MeshPhysicalMaterial).transmission > 0;
}

function isShown({ visible, parent }: Object3D): boolean {
  return visible && (!parent || isShown(parent));
}
