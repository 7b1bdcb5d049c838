import type { Population } from '../core/population';
import { SCALE, SHAPE_STRIDE } from '../core/placements';
import type { Selection } from '../core/selection';
import type { Crowd } from './content/crowd';
import type { LODGroup } from './handle/lod-group';

export interface LODSwitch {
  object: LODGroup;
  /** Set when the object has `instances`. */
  instanceId?: string | number;
  /** Levels are numbered from the finest. */
  from: number;
  to: number;
  /** `'refined'` and `'coarsened'` follow the view; `'budget'` is a coarsening while a budget has raised the error. */
  reason: 'refined' | 'coarsened' | 'budget' | 'forced';
  /** From the camera, in world units. */
  distance: number;
  /** Of the new level, in CSS pixels. Null for levels chosen by `distances` or `coverage`. */
  pixelError: number | null;
}

export function describeSwitch(
  { placements }: Population<Crowd>,
  { view, errorScale }: Selection,
  id: number,
  change: Pick<LODSwitch, 'from' | 'to' | 'distance'>,
): LODSwitch {
  const { component, placeable, hierarchy, forceLevel } = placements.owners[id]!;
  const { group, instances } = component;
  const { from, to, distance } = change;
  const error = hierarchy.root.thresholds[to] * placements.shapes[id * SHAPE_STRIDE + SCALE];
  return {
    ...change,
    object: group,
    ...(instances && {
      instanceId: instances.idAt(Math.floor(placements.instances[id] / (placeable.repeater?.count ?? 1))),
    }),
    reason: forceLevel !== undefined ? 'forced' : to < from ? 'refined' : errorScale > 1 ? 'budget' : 'coarsened',
    pixelError:
      hierarchy.metric === 'error' ? error && (error * view.pixelsPerUnit) / (view.orthographic ? 1 : distance) : null,
  };
}
