import { Box3, Vector3, type Matrix4, type Texture } from 'three';
import type { Box } from '../../core/box';
import { Hasher, identityOf } from '../../core/hasher';
import type { Region } from '../../core/region';
import { createDrawLevel, Draw, type DrawLevel } from '../../render/draw';
import { readShadowBits } from '../watch/shadow-bits';
import type { Dress } from './dress';
import type { Library } from './library';
import type { Outfit } from './outfit';

/** A square of side 1 that turns to the eye stays within this. */
const UNIT_RADIUS = Math.SQRT1_2;

/** Round a square of side 1 that `matrix` places, however it turns. */
export function measureBillboard(matrix: Matrix4): Box {
  const reach = 2 * UNIT_RADIUS * matrix.getMaxScaleOnAxis();
  const { min, max } = new Box3().setFromCenterAndSize(
    new Vector3().setFromMatrixPosition(matrix),
    new Vector3().setScalar(reach),
  );
  return [...min.toArray(), ...max.toArray()];
}

/** A ready picture in place of a model, on a square of side 1 that `matrix` places in it. The atlases must have loaded. */
export function dressBillboard(
  map: Texture,
  matrix: Matrix4,
  { slots: [slot], color }: Dress,
  library: Library,
): Outfit {
  const { castShadow, receiveShadow } = slot;
  const key = new Hasher().add(identityOf(map)).addAll(matrix.elements).add(readShadowBits(slot)).digest();
  const look = library.looks.acquire(key, () => {
    const { x: width, y: height } = new Vector3().setFromMatrixScale(matrix);
    const card = library.atlases.loaded!.billboard(map, new Vector3().setFromMatrixPosition(matrix).toArray(), [
      width,
      height,
    ]);
    const draw = new Draw(card.shape, card.finish, 0, castShadow, receiveShadow, card.poolable);
    const root: Region<DrawLevel> = {
      index: 0,
      bounds: measureBillboard(matrix),
      radius: UNIT_RADIUS * matrix.getMaxScaleOnAxis(),
      thresholds: [0],
      levels: [createDrawLevel('billboard', [draw])],
      children: [],
      sourceTriangles: card.shape.triangles,
    };
    return {
      hierarchy: { root, regionCount: 1, metric: 'error', standIns: null, provisional: false },
      dispose: () => [draw, card].forEach((thing) => thing.dispose()),
    };
  });
  return {
    hierarchy: look.hierarchy,
    colors: (color ?? slot.material.color).toArray(),
    release: () => library.looks.release(look),
  };
}
