import {
  BoxGeometry,
  CylinderGeometry,
  DoubleSide,
  Mesh,
  MeshStandardMaterial,
  PlaneGeometry,
  SphereGeometry,
  type BufferGeometry,
} from 'three';
import { MeshBuilder } from '../../../scenes/mesh-builder';
import { createRandom } from '../../../scenes/random';
import { createTree, SPECIES } from '../../../scenes/tree';
import type { BakedImpostor, BakedProxy } from '../../../src/levels/bake';
import { createMaps, TexelSums } from '../../../src/levels/baked-maps';
import { bakeImpostor } from '../../../src/levels/impostor/bake-impostor';
import type { ImpostorOptions } from '../../../src/levels/impostor/build-impostor';
import { Surface } from '../../../src/levels/picture/surface-sampler';
import type { SourceMaterial } from '../../../src/levels/source-model';
import { material, model, primitive } from '../../node/levels/models';

export const oak = () => createTree(SPECIES[0], createRandom(1));

/** A tank with a dome, a hatch and a pipe, no two sides alike. */
export function tank(): Mesh {
  const builder = new MeshBuilder();
  builder.add(new CylinderGeometry(2, 2, 4, 32).translate(0, 2, 0), 0xc8ccd0);
  builder.add(
    new SphereGeometry(2, 32, 8, 0, 2 * Math.PI, 0, Math.PI / 2).scale(1, 0.5, 1).translate(0, 4, 0),
    0x3070c0,
  );
  builder.add(new BoxGeometry(1.6, 1.6, 1.6).translate(2.2, 0.8, 0.6), 0xd03020);
  builder.add(new CylinderGeometry(0.4, 0.4, 4, 12).translate(-0.8, 2, 2.1), 0xe0b020);
  return builder.build('tank');
}

export function ground(): Mesh {
  const mesh = new Mesh(new PlaneGeometry(60, 60).rotateX(-Math.PI / 2), new MeshStandardMaterial({ color: 0xb0a890 }));
  return Object.assign(mesh, { receiveShadow: true });
}

/** The impostor of a mesh with vertex colours. */
export async function impostorOf(mesh: Mesh, options: ImpostorOptions, fields: Partial<SourceMaterial> = {}) {
  const { roughness = 1, side } = mesh.material as MeshStandardMaterial;
  const look = { roughness, side: side === DoubleSide ? 'double' : 'front', ...fields } as const;
  const source = model([primitive(mesh.geometry)], [material({ color: [1, 1, 1], vertexColors: true, ...look })]);
  const { levels } = await bakeImpostor(source, options);
  return levels[0].bake as BakedImpostor;
}

/** A proxy whose every texel `paint` fills in; where it returns false there is a hole. */
export function paintedProxy(
  geometry: BufferGeometry,
  [width, height]: [number, number],
  look: SourceMaterial,
  paint: (surface: Surface, u: number, v: number) => boolean | void,
): BakedProxy {
  const sums = new TexelSums(width, height, look.shading);
  const surface = Object.assign(new Surface(), { shading: look.shading });
  let cutOut = false;
  for (let texel = 0; texel < width * height; texel++) {
    const isHole =
      paint(surface, ((texel % width) + 0.5) / width, (Math.floor(texel / width) + 0.5) / height) === false;
    if (isHole) sums.miss(texel);
    else sums.add(texel, surface);
    cutOut ||= isHole;
  }
  const { attributes, indices } = primitive(geometry);
  return { kind: 'proxy', attributes, indices, maps: sums.encode(createMaps(width, height, [look])), cutOut };
}
