import type { Material, Mesh, Object3D } from 'three';
import type { ForEachOther } from './batching/sequence';

export function topOf(object: Object3D): Object3D {
  return object.parent ? topOf(object.parent) : object;
}

/** Finds what three draws itself in the scene that `member` is in. `isClaimed` for meshes that batches draw. */
export function findOthers(member: Object3D, isClaimed: (mesh: Mesh) => boolean): ForEachOther {
  const walk = (object: Object3D, visit: Parameters<ForEachOther>[0]): void => {
    if (!object.visible || object === member) return;
    const { material, children } = object as Mesh<Mesh['geometry'], Material | Material[]>;
    if (material && 'geometry' in object && !isClaimed(object as Mesh)) {
      if (!Array.isArray(material)) visit(object, material);
      else for (const each of material) if (each) visit(object, each);
    }
    for (let at = 0; at < children.length; at++) walk(children[at], visit);
  };
  return (visit) => walk(topOf(member), visit);
}
