import { Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { MathUtils, PlaneGeometry } from 'three';
import { ImprovedNoise } from 'three/examples/jsm/math/ImprovedNoise.js';

const METRES_PER_CELL = 0.05;
const TEXELS_PER_CELL = 4;

const perlin = new ImprovedNoise();

/** Rough at every scale down to the cells, as rock is. */
function roughness(x: number, z: number, octaves: number): number {
  let sum = 0;
  for (let octave = 0; octave < octaves; octave++)
    sum += perlin.noise(x * 2 ** octave, z * 2 ** octave, octave + 0.5) / 2 ** octave;
  return sum;
}

/** Writes a square of rocky ground with one photograph-like texture. Squares in a `column` and `row` fit together. */
export async function writeScan(path: string, triangles: number, column = 0, row = 0): Promise<void> {
  const cells = Math.round(Math.sqrt(triangles / 2));
  const side = cells * METRES_PER_CELL;
  const geometry = new PlaneGeometry(side, side, cells, cells)
    .rotateX(-Math.PI / 2)
    .translate(column * side, 0, row * side);
  const { position } = geometry.attributes;
  for (let at = 0; at < position.count; at++)
    position.setY(at, 4 * roughness(position.getX(at) / 16, position.getZ(at) / 16, 8));
  geometry.computeVertexNormals();

  const size = MathUtils.ceilPowerOfTwo(cells * TEXELS_PER_CELL);
  const texels = new Uint8Array(size * size * 3);
  for (let at = 0; at < size * size; at++) {
    const [x, z] = [(column + (at % size) / size) * side, (row + Math.floor(at / size) / size) * side];
    const [moss, grain] = [perlin.noise(x / 3, z / 3, 0.5), 40 * perlin.noise(x * 14, z * 14, 0.5)];
    texels.set([120 - 70 * moss + grain, 120 + grain, 100 - 50 * moss + grain], at * 3);
  }
  const jpeg = await sharp(texels, { raw: { width: size, height: size, channels: 3 } })
    .jpeg({ quality: 90 })
    .toBuffer();

  const document = new Document();
  const buffer = document.createBuffer();
  const add = (array: unknown, type: 'SCALAR' | 'VEC2' | 'VEC3') =>
    document
      .createAccessor('', buffer)
      .setType(type)
      .setArray(array as Float32Array<ArrayBuffer>);
  const texture = document.createTexture().setImage(jpeg).setMimeType('image/jpeg');
  const primitive = document
    .createPrimitive()
    .setIndices(add(geometry.index!.array, 'SCALAR'))
    .setAttribute('POSITION', add(position.array, 'VEC3'))
    .setAttribute('NORMAL', add(geometry.attributes.normal.array, 'VEC3'))
    .setAttribute('TEXCOORD_0', add(geometry.attributes.uv.array, 'VEC2'))
    .setMaterial(document.createMaterial().setMetallicFactor(0).setBaseColorTexture(texture));
  document.createScene().addChild(document.createNode('scan').setMesh(document.createMesh().addPrimitive(primitive)));
  await new NodeIO().write(path, document);
}
