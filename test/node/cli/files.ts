import { Document, NodeIO, type Material, type Mesh } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { PlaneGeometry, type BufferGeometry } from 'three';
import { afterAll } from 'vitest';

export const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);

const scratch = mkdtempSync(join(tmpdir(), 'r3f-lod-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds the given files. */
export function makeFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function addMesh(document: Document, geometry: BufferGeometry, material?: Material): Mesh {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  const add = (array: unknown, type: 'SCALAR' | 'VEC2' | 'VEC3') =>
    document
      .createAccessor('', buffer)
      .setType(type)
      .setArray(array as Float32Array<ArrayBuffer>);
  const { position, normal, uv } = geometry.attributes;
  const primitive = document
    .createPrimitive()
    .setIndices(add(geometry.index!.array, 'SCALAR'))
    .setAttribute('POSITION', add(position.array, 'VEC3'))
    .setAttribute('NORMAL', add(normal.array, 'VEC3'))
    .setAttribute('TEXCOORD_0', add(uv.array, 'VEC2'))
    .setMaterial(material ?? null);
  return document.createMesh().addPrimitive(primitive);
}

/** A square of ground, 10 across, with `2 x cells x cells` triangles. */
export function makeHills(cells: number, east = 0): BufferGeometry {
  const geometry = new PlaneGeometry(10, 10, cells, cells).rotateX(-Math.PI / 2).translate(east, 0, 0);
  const { position } = geometry.attributes;
  for (let at = 0; at < position.count; at++)
    position.setY(at, Math.sin(position.getX(at)) * Math.cos(position.getZ(at)));
  geometry.computeVertexNormals();
  return geometry;
}

export function makeDocument(geometry: BufferGeometry, png?: Uint8Array): Document {
  const document = new Document();
  const material = document.createMaterial().setMetallicFactor(0);
  if (png) material.setBaseColorTexture(document.createTexture().setImage(png).setMimeType('image/png'));
  document.createScene().addChild(document.createNode('ground').setMesh(addMesh(document, geometry, material)));
  return document;
}

export function makeGlb(geometry: BufferGeometry, png?: Uint8Array): Promise<Uint8Array> {
  return io.writeBinary(makeDocument(geometry, png));
}

/** Red grows to the right, and green downwards. */
export function makeRamp(size: number): Promise<Buffer> {
  const data = Buffer.alloc(size * size * 3);
  for (let at = 0; at < size * size; at++) data.set([((at % size) * 256) / size, (at * 256) / size ** 2], at * 3);
  return sharp(data, { raw: { width: size, height: size, channels: 3 } })
    .png()
    .toBuffer();
}
