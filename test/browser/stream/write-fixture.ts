// Run in Node: `write-fixture.ts <name> <folder>` writes one of the tilesets that the streaming tests are served.
import { Document, NodeIO, type Material, type Mesh } from '@gltf-transform/core';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'r3f-lod/node';
import sharp from 'sharp';
import { BoxGeometry, SphereGeometry, TorusKnotGeometry, type BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { writeSite } from '../../../bench/streaming/site';

export type FixtureName = keyof typeof WRITERS;

const WRITERS = {
  /** 64 buildings on 256 m by 256 m, in three depths of regions. */
  town: (folder: string) => writeSite(folder, { segments: [[1], [4, 3], [12, 8]] }),
  /** 256 buildings on 512 m by 512 m, in four. */
  city: (folder: string) => writeSite(folder, { segments: [[1], [2], [4, 3], [24, 12]] }),
  /** 256 buildings whose tiles take 1 GB once their textures are decoded. */
  textured: (folder: string) => writeSite(folder, { segments: [[1], [2], [3], [8, 6]], texturePx: 1160 }),
  yard: (folder: string) => buildYards(folder, [0], true),
  ktx2Yard: (folder: string) => buildYards(folder, [0], false, 'ktx2'),
  /** Two inputs, each with an origin of its own. */
  farYards: (folder: string) => buildYards(folder, [4_000_000, 4_050_000], false),
};

/** The command's tileset goes into `out`. The first input is `yard0.glb`. */
async function buildYards(folder: string, places: number[], bake: boolean, textureFormat?: 'ktx2'): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const inputs = places.map((_x, at) => join(folder, `yard${at}.glb`));
  for (const [at, x] of places.entries()) await new NodeIO().write(inputs[at], await createYard(x));
  await build(inputs, { output: join(folder, 'out'), tileTriangles: 4000, threads: 1, bake, textureFormat });
}

/** Two knots, a printed ball and a facade in a row, above three rows of posts. */
async function createYard(x: number): Promise<Document> {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const paint = (...rgb: [number, number, number]): Material =>
    document
      .createMaterial()
      .setBaseColorFactor([...rgb, 1])
      .setMetallicFactor(0);
  const toMesh = ({ attributes, index }: BufferGeometry, material: Material): Mesh => {
    const accessor = (array: unknown, type: 'SCALAR' | 'VEC2' | 'VEC3') =>
      document
        .createAccessor()
        .setArray(array as Float32Array<ArrayBuffer>)
        .setType(type)
        .setBuffer(buffer);
    const primitive = document.createPrimitive().setMaterial(material).setIndices(accessor(index!.array, 'SCALAR'));
    primitive.setAttribute('POSITION', accessor(attributes.position.array, 'VEC3'));
    primitive.setAttribute('NORMAL', accessor(attributes.normal.array, 'VEC3'));
    if (material.getBaseColorTexture()) primitive.setAttribute('TEXCOORD_0', accessor(attributes.uv.array, 'VEC2'));
    return document.createMesh().addPrimitive(primitive);
  };
  const add = (name: string, mesh: Mesh, ...[left, up, front]: number[]): void =>
    void scene.addChild(
      document
        .createNode(name)
        .setMesh(mesh)
        .setTranslation([x + left, up, front])
        .setExtras({ tag: `#${name}` }),
    );

  // Noise, so that the image is large enough to be a file of its own.
  const texels = Uint8Array.from(
    { length: 256 * 256 * 3 },
    (_none, at) => (at < 128 * 768 === (at % 3 === 2) ? 200 : 20) + (Math.imul(at * at, 0x9e3779b1) >>> 27),
  );
  const png = await sharp(texels, { raw: { width: 256, height: 256, channels: 3 } })
    .png()
    .toBuffer();
  const printed = paint(1, 1, 1).setBaseColorTexture(document.createTexture().setImage(png).setMimeType('image/png'));
  add('pump', toMesh(new TorusKnotGeometry(0.8, 0.3, 96, 12), paint(0.8, 0.8, 0.8)), -4.5, 1, 0);
  add('valve', toMesh(new TorusKnotGeometry(0.8, 0.3, 96, 12, 3, 4), paint(0.1, 0.8, 0.1)), -1.5, 1, 0);
  add('tank', toMesh(new SphereGeometry(1.2, 32, 16), printed), 1.5, 1, 0);
  const sills = Array.from({ length: 144 }, (_none, at) =>
    new BoxGeometry(0.1, 0.1, 2.04).translate((at % 12) / 6 - 0.92, Math.floor(at / 12) / 6 - 0.92, 0),
  );
  add('house', toMesh(mergeGeometries([new BoxGeometry(2.2, 2.2, 2), ...sills]), paint(0.7, 0.6, 0.3)), 4.5, 1, 0);
  const post = toMesh(new SphereGeometry(0.22, 32, 24), paint(0.6, 0.6, 0.6));
  for (let at = 0; at < 66; at++) add(`post ${at}`, post, (at % 22) / 2 - 5, -2 - Math.floor(at / 22), 1);
  return document;
}

await WRITERS[process.argv[2] as FixtureName](process.argv[3]);
