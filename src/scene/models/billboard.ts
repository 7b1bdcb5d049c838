import type { Texture } from 'three';
import type { Box } from '../../core/box';
import { Hasher, identityOf } from '../../core/hasher';
import type { Region } from '../../core/region';
import { createDrawLevel, Draw, type DrawLevel } from '../../render/draw';
import type { Dress } from './dress';
import type { Library } from './library';
import type { Outfit } from './outfit';

/** A square of side 1 that turns to the eye stays within this. */
const RADIUS = Math.SQRT1_2;
export const BILLBOARD_BOUNDS: Box = [-RADIUS, -RADIUS, -RADIUS, RADIUS, RADIUS, RADIUS];

/** A ready picture in place of a model. */
export function dressBillboard(map: Texture, { slots: [slot], color }: Dress, library: Library): Outfit {
  const { castShadow, receiveShadow } = slot;
  const key = new Hasher().add(identityOf(map)).add(Number(castShadow)).add(Number(receiveShadow)).digest();
  const look = library.looks.acquire(key, () => {
    const card = library.atlases.billboard(map);
    const draw = new Draw(card.shape, card.finish, 0, castShadow, receiveShadow, card.poolable);
    const root: Region<DrawLevel> = {
      index: 0,
      bounds: BILLBOARD_BOUNDS,
      radius: RADIUS,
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
