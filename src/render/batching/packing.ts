import { Matrix4 } from 'three';
import type { DrawList } from '../../core/draw-list';
import type { Placements } from '../../core/placements';
import type { View } from '../../core/view';
import type { DrawLevel, PaintedCrowd } from '../draw';
import type { Batch } from './batch';
import { Variant, type RunMesh } from './copies-mesh';
import { DITHER_ELEMENT, DITHER_UNIT, writeColor, writeMatrix } from './instance-data';

/** What batches read their copies from. Matrices are stored relative to the view's eye. */
export interface Packing {
  readonly placements: Placements<PaintedCrowd>;
  readonly list: DrawList<DrawLevel>;
  readonly view: View;
}

const IDENTITY = new Matrix4();

/** Makes one of a batch's entries the copy number `at` of a mesh. */
export function writeCopy(
  { placements, list, view }: Packing,
  { draw, variant, place }: Batch,
  entry: number,
  mesh: RunMesh,
  at: number,
): void {
  const id = list.placements[entry];
  const signX = variant & Variant.mirrored ? -1 : 1;
  if (variant & Variant.oneByOne) {
    placements.getMatrix(id, mesh.matrixWorld);
    IDENTITY.toArray(mesh.matrices);
    mesh.matrices[DITHER_ELEMENT] = list.dithers[entry] * DITHER_UNIT;
  } else {
    if (at === 0) mesh.matrixWorld.makeScale(signX, 1, 1).setPosition(view.eye);
    writeMatrix(placements, id, view.eye, signX, list.dithers[entry], mesh.matrices, at * 16);
  }
  if (at === 0) mesh.boundingSphere.center.fromArray(mesh.matrices, 12);
  writeColor(placements, id, list.levels[entry].firstSlot + draw.slot, draw.tint, mesh.colors, at * mesh.colorStride);
  mesh.setShape?.(at, place!);
}
