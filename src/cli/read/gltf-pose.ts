import type { Node, Primitive } from '@gltf-transform/core';
import { BufferAttribute, Matrix4, Vector3, type BufferGeometry } from 'three';

export function isDeformed(node: Node): boolean {
  return node.getSkin() !== null || listWeights(node).some((weight) => weight !== 0);
}

/** Gives the geometry the positions and normals that the node's morph weights and joints have at rest. */
export function pose(geometry: BufferGeometry, primitive: Primitive, node: Node): void {
  const weights = listWeights(node);
  const targets = primitive.listTargets();
  const skinAt = createSkinning(primitive, node);
  const vector = new Vector3();
  const shift = new Vector3();
  geometry.deleteAttribute('tangent');
  for (const semantic of ['POSITION', 'NORMAL']) {
    const rest = primitive.getAttribute(semantic);
    if (!rest) continue;
    const posed = new Float32Array(rest.getCount() * 3);
    for (let vertex = 0; vertex < rest.getCount(); vertex++) {
      vector.fromArray(rest.getElement(vertex, []));
      targets.forEach((target, index) => {
        const delta = weights[index] && target.getAttribute(semantic)?.getElement(vertex, []);
        if (delta) vector.addScaledVector(shift.fromArray(delta), weights[index]);
      });
      if (semantic === 'POSITION') vector.applyMatrix4(skinAt(vertex));
      else vector.transformDirection(skinAt(vertex));
      vector.toArray(posed, vertex * 3);
    }
    geometry.setAttribute(semantic.toLowerCase(), new BufferAttribute(posed, 3));
  }
}

function listWeights(node: Node): number[] {
  return node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
}

function createSkinning(primitive: Primitive, node: Node): (vertex: number) => Matrix4 {
  const skin = node.getSkin();
  const joints = primitive.getAttribute('JOINTS_0');
  const shares = primitive.getAttribute('WEIGHTS_0');
  const blend = new Matrix4();
  if (!skin || !joints || !shares) return () => blend;
  const matrices = skin.listJoints().map((joint, index) => {
    const inverseBind = skin.getInverseBindMatrices()?.getElement(index, []) ?? blend.elements;
    return new Matrix4().fromArray(joint.getWorldMatrix()).multiply(new Matrix4().fromArray(inverseBind)).elements;
  });
  return (vertex) => {
    const vertexShares = shares.getElement(vertex, [] as number[]);
    blend.elements.fill(0);
    joints.getElement(vertex, [] as number[]).forEach((joint, at) => {
      for (let item = 0; item < 16; item++) blend.elements[item] += (matrices[joint]?.[item] ?? 0) * vertexShares[at];
    });
    return blend;
  };
}
