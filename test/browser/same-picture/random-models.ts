import * as THREE from 'three';
import type { Random } from '../../../scenes/random';

export type Thing = THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;

/** The plane in which all overlays of a face-on scene lie. */
const FLOOR_Z = -4;

export function pickColor({ between }: Random): THREE.Color {
  return new THREE.Color().setHSL(between(0, 1), between(0.5, 1), between(0.35, 0.65));
}

export function createSolid({ between, pick }: Random): THREE.BufferGeometry {
  const size = between(0.8, 2);
  return pick([
    () => new THREE.BoxGeometry(size, between(0.5, 2), size),
    () => new THREE.SphereGeometry(size / 1.5, 10, 6),
    () => new THREE.CylinderGeometry(size / 2, size / 2, size, 8),
  ])();
}

const stripes = (): THREE.Texture =>
  Object.assign(
    new THREE.DataTexture(
      new Uint8Array([255, 255, 255, 255, 90, 90, 90, 255, 255, 255, 255, 0, 200, 200, 200, 255]),
      4,
      1,
    ),
    { needsUpdate: true },
  );

/** Each makes a mesh, or something like one, at the origin. */
const KINDS: Record<string, (random: Random, material: THREE.MeshStandardMaterial) => THREE.Object3D> = {
  solid: (random, material) => new THREE.Mesh(createSolid(random), material),
  'no normals': (random, material) => new THREE.Mesh(createSolid(random).deleteAttribute('normal'), material),
  'no index': (random, material) => new THREE.Mesh(createSolid(random).toNonIndexed().deleteAttribute('uv'), material),
  'cut-out': (random, material) =>
    new THREE.Mesh(createSolid(random), Object.assign(material, { map: stripes(), alphaTest: 0.5 })),
  glass: (random, material) =>
    new THREE.Mesh(
      createSolid(random),
      Object.assign(material, {
        transparent: true,
        opacity: 0.5,
        depthWrite: random.pick([true, false]),
        side: random.pick([THREE.FrontSide, THREE.DoubleSide]),
      }),
    ),
  lines: (random, { color }) =>
    new THREE.LineSegments(new THREE.EdgesGeometry(createSolid(random)), new THREE.LineBasicMaterial({ color })),
  repeater(random, material) {
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(0.7, 0.7, 0.7), material, 3);
    for (const at of [0, 1, 2]) {
      mesh.setMatrixAt(at, new THREE.Matrix4().setPosition(at - 1, random.between(-1, 1), 0));
      mesh.setColorAt(at, pickColor(random));
    }
    return mesh;
  },
  layer: ({ between }, material) => new THREE.Mesh(new THREE.PlaneGeometry(between(2, 7), between(2, 7)), material),
};

/** With `isFaceOn`, layers lie exactly in one plane, where three's order decides. */
export function createThing(random: Random, name: string, isFaceOn: boolean): Thing {
  const { between, pick } = random;
  const kind = pick([...Object.keys(KINDS), 'solid', 'glass', 'layer', 'layer']);
  const thing = KINDS[kind](
    random,
    new THREE.MeshStandardMaterial({ color: pickColor(random), roughness: pick([0.7, 1]) }),
  );
  thing.position.set(between(-3, 3), between(-3, 3), between(-2, 2));
  if (kind === 'layer' && isFaceOn) thing.position.z = FLOOR_Z;
  else thing.rotation.set(between(-1, 1), between(-1, 1), between(-1, 1));
  if (kind === 'solid') thing.scale.x = pick([1, 1.4, -1]);
  // A flat caster would shade the layers in its own plane, at random.
  return Object.assign(thing, {
    name,
    userData: { kind },
    castShadow: kind !== 'layer' && pick([true, false]),
    receiveShadow: kind === 'layer',
  }) as never;
}
