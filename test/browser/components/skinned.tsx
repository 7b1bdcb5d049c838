import * as THREE from 'three';

export type Arm = THREE.SkinnedMesh<THREE.BufferGeometry, THREE.MeshLambertMaterial> & { elbow: THREE.Bone };

/** A straight tube, by default of 9,216 triangles, from x = 0 to 6, with an elbow in the middle. At rest it needs no rings at all. */
export function createArm(sides = 48, rings = 95): Arm {
  const geometry = new THREE.CylinderGeometry(0.5, 0.5, 6, sides, rings).rotateZ(Math.PI / 2).translate(3, 0, 0);
  const { position } = geometry.attributes;
  const weights = Array.from({ length: position.count }, (_none, at) => {
    const share = THREE.MathUtils.smoothstep(position.getX(at), 2, 4);
    return [1 - share, share, 0, 0];
  });
  const bones = weights.flatMap(() => [0, 1, 0, 0]);
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(bones, 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights.flat(), 4));
  const [shoulder, elbow] = ['shoulder', 'elbow'].map((name) => Object.assign(new THREE.Bone(), { name }));
  const arm = new THREE.SkinnedMesh(geometry, new THREE.MeshLambertMaterial({ color: 'red' }));
  arm.add(shoulder.add(elbow.translateX(3))).updateMatrixWorld();
  arm.bind(new THREE.Skeleton([shoulder, elbow]));
  return Object.assign(arm, { name: 'arm', elbow });
}

/** A flat sheet of 8,192 triangles that faces up, with a morph target that raises a bulge in it. */
export function createSheet(): THREE.Mesh {
  const geometry = new THREE.PlaneGeometry(6, 6, 64, 64).rotateX(-Math.PI / 2);
  const bulged = geometry.clone();
  const { position } = bulged.attributes;
  for (let at = 0; at < position.count; at++)
    position.setY(at, 2 * Math.exp(-2 * ((position.getX(at) - 1) ** 2 + position.getZ(at) ** 2)));
  bulged.computeVertexNormals();
  geometry.morphAttributes = { position: [position], normal: [bulged.attributes.normal] };
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color: 'lime' })), { name: 'sheet' });
}
