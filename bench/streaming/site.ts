import { MeshoptEncoder } from 'meshoptimizer/encoder';
import sharp from 'sharp';
import type { BuiltLevel, BuiltRegion } from '../../src/cli/write/built-region';
import { GltfWriter } from '../../src/cli/write/gltf-writer';
import { countTextureBytes } from '../../src/cli/write/mesh-writer';
import { Store } from '../../src/cli/write/store';
import { writeIndex } from '../../src/cli/write/write-index';
import { roundUp } from '../../src/cli/write/write-tree';
import { boxRadius, type Box } from '../../src/core/box';
import type { PartRow } from '../../src/formats/tileset/format';
import { FACES_PER_LOT, heightOf, listFaces, LOT_SIZE, measureError, meshFaces, MOST_HEIGHT, type Face } from './lot';

export interface SitePlan {
  /** For each depth of the quadtree, the root's first: the segments along a face at each level, finest first. */
  segments: number[][];
  /** Gives each tile a texture of its own. */
  texturePx?: number;
}

/** 4,096 buildings on 2 km by 2 km: 50.3M triangles at full detail, in 2,725 tiles. */
export const LARGE_SITE: SitePlan = { segments: [[1], [2], [4, 3], [8, 6], [16, 11], [32, 23]] };

/** A level's error is measured on this many of its region's faces, and raised by a tenth for the others. */
const MEASURED_FACES = 24;
const GROUND = [0.25, 0.3, 0.2, 1];
const WALLS = [0.8, 0.7, 0.6, 1];

/**
 * Writes a town of buildings with wavy faces, four to a leaf, with the command's own writers. Each level is made from
 * the waves' formula, which takes a fraction of the time that simplifying would.
 */
export async function writeSite(folder: string, { segments, texturePx }: SitePlan): Promise<void> {
  await MeshoptEncoder.ready;
  const store = new Store(folder);
  const parts: PartRow[] = [];
  const finest = segments.at(-1)![0];
  const png = await sharp({
    create: { width: texturePx ?? 1, height: texturePx ?? 1, channels: 3, background: '#eee' },
  })
    .png({ palette: true })
    .toBuffer();
  let tiles = 0;

  const writeLevel = (faces: Face[], count: number, leastError: number): BuiltLevel => {
    const writer = new GltfWriter({ gridExponent: -9, normalBits: 8 });
    const key = texturePx ? tiles++ : 'plain';
    for (const baseColorFactor of [GROUND, WALLS]) {
      const own = faces.filter((_face, at) => (at % FACES_PER_LOT === 0) === (baseColorFactor === GROUND));
      const baseColorTexture = texturePx && baseColorFactor === WALLS ? { index: 0 } : undefined;
      writer.addPrimitive(meshFaces(own, count, !!baseColorTexture), {
        pbrMetallicRoughness: { baseColorFactor, baseColorTexture, metallicFactor: 0 },
        extras: { key: `${key} ${baseColorFactor}` },
      });
    }
    if (texturePx) {
      writer.lists.textures.push({ source: 0 });
      writer.lists.images.push({ bufferView: writer.addBytes(png), mimeType: 'image/png' });
      writer.decodedBytes += countTextureBytes({ width: texturePx, height: texturePx });
    }
    const glb = writer.finish([0, 0, 0]);
    const mesh = store.put(glb, 'glb');
    const errors = faces
      .slice(0, count === finest ? 0 : MEASURED_FACES)
      .map((face) => 1.1 * measureError(face, count, finest));
    const sizes = { triangles: faces.length * 2 * count ** 2, bytes: glb.length, decodedBytes: writer.decodedBytes };
    return {
      kind: count === finest ? 'source' : 'mesh',
      error: roundUp(Math.max(leastError, ...errors)),
      ...sizes,
      mesh,
      content: mesh,
    };
  };

  const addLot = (x: number, z: number): Face[] => {
    const lot = parts.length;
    const half = LOT_SIZE / 2;
    parts.push({
      name: `lot ${x} ${z}`,
      parent: -1,
      bounds: [x - half, 0, z - half, x + half, heightOf(lot), z + half],
    });
    return listFaces(lot, x, z);
  };

  const writeRegion = (x: number, z: number, depth: number): [BuiltRegion, Face[]] => {
    const half = LOT_SIZE * 2 ** (segments.length - 1 - depth);
    const quarters = [0, 1, 2, 3].map((at) => [x + ((at & 1) - 0.5) * half, z + ((at >> 1) - 0.5) * half]);
    const below = depth + 1 < segments.length ? quarters.map(([x, z]) => writeRegion(x, z, depth + 1)) : [];
    const faces = below.length > 0 ? below.flatMap(([, faces]) => faces) : quarters.flatMap(([x, z]) => addLot(x, z));
    const children = below.map(([child]) => child);
    const levels: BuiltLevel[] = [];
    for (const count of segments[depth]) {
      const finer = levels.length > 0 ? levels : children.flatMap((child) => child.levels);
      levels.push(writeLevel(faces, count, 1.05 * Math.max(0, ...finer.map(({ error }) => error))));
    }
    const bounds: Box = [x - half, -1, z - half, x + half, MOST_HEIGHT, z + half];
    const partRanges = [faces[0].part, faces.at(-1)!.part];
    const sourceTriangles = faces.length * 2 * finest ** 2;
    const radius = roundUp(boxRadius(bounds));
    return [{ bounds, radius, origin: [0, 0, 0], sourceTriangles, firstPart: 0, partRanges, levels, children }, faces];
  };

  writeIndex(writeRegion(0, 0, 0)[0], { parts }, store);
}
