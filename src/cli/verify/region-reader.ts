import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Matrix4 } from 'three';
import type { Bake } from '../../levels/bake';
import { pictureImpostor } from '../../levels/impostor/picture-impostor';
import type { TriangleTree } from '../../levels/mesh/triangle-tree';
import type { Subject } from '../../levels/picture/picture-mesh';
import { pictureProxy } from '../../levels/proxy/picture-proxy';
import type { Primitive } from '../../levels/source-model';
import { decodeBake } from '../../formats/tileset/bake-file';
import { decodeCopies } from '../../formats/tileset/copies-file';
import type { TileRegion } from '../../formats/tileset/format';
import { decodeMesh } from '../../formats/tileset/mesh-file';
import { chooseCut, errorOfCut } from '../cut';
import { toTree } from '../make/mean-error';
import { decodeBakeImage } from '../write/encode-image';
import { LevelReader } from '../write/read-level';
import { listMatrices } from '../write/write-copies';

/** A larger source is stood in for by its finest levels that together are no larger. */
const MOST_REFERENCE_TRIANGLES = 500_000;

export async function readGeometry(mesh: string): Promise<Primitive[]> {
  return (await decodeMesh(readFileSync(mesh))).primitives;
}

export async function readBake(path: string): Promise<Bake> {
  return decodeBake(readFileSync(path), decodeBakeImage);
}

export function pictureBake(bake: Bake): Subject {
  return bake.kind === 'proxy' ? pictureProxy(bake) : pictureImpostor(bake);
}

/** Reads a region's levels in the space that they are stored in: that of one copy, or round the region's origin. */
export class RegionReader {
  readonly levels = new LevelReader(readFileSync);
  /** To the space round the region's origin. */
  readonly matrices: Matrix4[];
  /** From stored lengths to those of the index. */
  readonly scale: number;

  /** Without `withAppearance`, no image is decoded. */
  constructor(
    private readonly region: TileRegion,
    private readonly withAppearance: boolean,
  ) {
    this.matrices = region.copies ? listMatrices(decodeCopies(readFileSync(region.copies.uri))) : [new Matrix4()];
    this.scale = this.matrices.reduce((most, matrix) => Math.max(most, matrix.getMaxScaleOnAxis()), 0);
  }

  readMesh(mesh: string): Promise<Primitive[]> {
    if (!this.withAppearance) return readGeometry(mesh);
    return this.levels.read(mesh, (uri) => readFileSync(join(dirname(mesh), basename(uri))));
  }

  /** The region's source, or what is nearest to it and fits in memory, with its error in the index's units. */
  async readReference(): Promise<{ tree: TriangleTree; error: number }> {
    const { region } = this;
    if (region.children.length === 0) return { tree: toTree(await this.readMesh(region.levels[0].mesh!)), error: 0 };
    const cut = chooseCut(region, MOST_REFERENCE_TRIANGLES);
    const placed: Primitive[][] = [];
    for (const { region: piece, level } of cut) {
      const placing = { ...piece, firstPart: piece.firstPart - region.firstPart };
      placed.push(this.levels.place(await this.readMesh(level.mesh!), placing, region.origin));
    }
    return { tree: toTree(placed.flat()), error: errorOfCut(cut) };
  }
}
