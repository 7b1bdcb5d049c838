import { transfer } from 'comlink';
import { emptyBox, growBoxByPoints, type Box } from '../../core/box';
import type { Bake } from '../../levels/bake';
import { listBuffers } from '../../levels/buffers';
import { shrinkEvenSurface } from '../../levels/even-surface';
import { decodeBake } from './bake-file';
import { decodeMesh, type MeshFile } from './mesh-file';
import { findPatches } from './patches';
import type { Patches } from '../../core/occlusion/patches';

/** The files of one level. */
export interface TileFiles {
  mesh: Uint8Array | null;
  bake: Uint8Array | null;
  firstPart: number;
}

export interface DecodedTile {
  /** Its part numbers are rows of the part table. */
  mesh: MeshFile | null;
  /** For each of its primitives. */
  patches: Patches[];
  bake: Bake | null;
  bounds: Box;
}

/** Decodes a level in a browser's worker, from which the result is moved rather than copied. */
export async function decodeTile(files: TileFiles): Promise<DecodedTile> {
  const mesh = files.mesh && (await decodeMesh(files.mesh));
  const bake = files.bake && (await decodeBake(files.bake, decodeImage));
  if (bake) shrinkEvenSurface(bake.maps);
  const bounds = emptyBox();
  for (const { attributes, parts } of mesh?.primitives ?? []) {
    growBoxByPoints(bounds, attributes.position.array);
    if (files.firstPart > 0) for (let at = 0; at < parts.length; at++) parts[at] += files.firstPart;
  }
  if (bake?.kind === 'proxy') growBoxByPoints(bounds, bake.attributes.position.array);
  if (bake?.kind === 'impostor') {
    const corners = [-1, 1].flatMap((sign) => bake.center.map((center, axis) => center + sign * bake.halfSize[axis]));
    growBoxByPoints(bounds, corners);
  }
  const tile = { mesh, patches: mesh?.primitives.map(findPatches) ?? [], bake, bounds };
  return transfer(tile, [...listBuffers(tile)]);
}

async function decodeImage(webp: Uint8Array): Promise<Uint8ClampedArray> {
  const bitmap = await createImageBitmap(new Blob([webp as BlobPart]), { colorSpaceConversion: 'none' });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, width, height).data;
}
