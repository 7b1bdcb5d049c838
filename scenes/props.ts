import { IcosahedronGeometry, Mesh, MeshStandardMaterial } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { createDaylight } from './daylight';
import { createRandom } from './random';
import { packPlacements, type SceneData } from './scene-data';

const SPACING_M = 4;

/** Many copies of one light model, for measuring what each element costs. */
export function createProps({ copies = 10_000, seed = 1 } = {}): SceneData {
  const random = createRandom(seed);
  const across = Math.ceil(Math.sqrt(copies));
  const halfM = (across * SPACING_M) / 2;
  const object = new Mesh(
    mergeVertices(new IcosahedronGeometry(1, 3).deleteAttribute('uv')),
    new MeshStandardMaterial({ color: 0xd9823b }),
  );
  const placements = packPlacements(copies, (index) => ({
    x: (index % across) * SPACING_M - halfM,
    y: random.between(0, 3),
    z: Math.floor(index / across) * SPACING_M - halfM,
  }));
  return {
    models: [{ object, placements }],
    views: [
      { name: 'field', position: [0, 25, 1.15 * halfM], target: [0, 0, 0.55 * halfM], velocity: [0, 0, -10], nearM: 1 },
    ],
    ...createDaylight(1.5 * halfM),
  };
}
