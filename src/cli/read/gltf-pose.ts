import { BufferAttribute, BufferGeometry, Matrix4, Vector3, type Mesh, type SkinnedMesh } from 'three';

export function isDeformed(mesh: Mesh): boolean {
  return 'isSkinnedMesh' in mesh || (mesh.morphTargetInfluences?.some(Boolean) ?? false);
}

/** The mesh's geometry as its morph weights and joints shape it at rest. World matrices must be up to date. */
export function poseGeometry(mesh: Mesh): BufferGeometry {
  const { index, attributes, morphAttributes } = mesh.geometry;
  const { position, normal, tangent: _tangent, ...others } = attributes;
  const posed = Object.assign(new BufferGeometry().setIndex(index), { attributes: others });
  const [vector, shift, skinAt] = [new Vector3(), new Vector3(), createSkinning(mesh)];
  const fill = (name: string, valueAt: (vertex: number) => Vector3): void => {
    const array = new Float32Array(position.count * 3);
    for (let vertex = 0; vertex < position.count; vertex++) valueAt(vertex).toArray(array, vertex * 3);
    posed.setAttribute(name, new BufferAttribute(array, 3));
  };
  fill('position', (vertex) => mesh.getVertexPosition(vertex, vector));
  if (!normal) return posed;
  fill('normal', (vertex) => {
    vector.fromBufferAttribute(normal, vertex);
    morphAttributes.normal?.forEach((target, at) =>
      vector.addScaledVector(shift.fromBufferAttribute(target, vertex), mesh.morphTargetInfluences![at]),
    );
    return vector.transformDirection(skinAt(vertex));
  });
  return posed;
}

function createSkinning(mesh: Mesh): (vertex: number) => Matrix4 {
  const blend = new Matrix4();
  if (!('isSkinnedMesh' in mesh)) return () => blend;
  const { skeleton, bindMatrixInverse, geometry } = mesh as SkinnedMesh;
  const { skinIndex, skinWeight } = geometry.attributes;
  const matrices = skeleton.bones.map(
    ({ matrixWorld }, at) =>
      bindMatrixInverse.clone().multiply(matrixWorld).multiply(skeleton.boneInverses[at]).elements,
  );
  return (vertex) => {
    blend.elements.fill(0);
    for (let joint = 0; joint < 4; joint++) {
      const [matrix, weight] = [
        matrices[skinIndex.getComponent(vertex, joint)],
        skinWeight.getComponent(vertex, joint),
      ];
      for (let item = 0; weight !== 0 && item < 16; item++) blend.elements[item] += matrix[item] * weight;
    }
    return blend;
  };
}
