import { Box3, Matrix4, Vector3 } from 'three';
import { SCALE, SHAPE_STRIDE } from '../../core/placements';
import { NO_LEVEL } from '../../core/level-numbers';
import type { World } from '../../world/world';
import { formatNumber } from '../ui/format';
import type { Located } from './target';

export interface LevelRow {
  kind: string;
  triangles: number;
  /** In world units, and in CSS pixels from where the camera is. Null for levels that go by distance or coverage. */
  error: { units: number; px: number } | null;
  /** The least distance at which it may be drawn. Null when distance has no say. */
  startsAt: number | null;
}

export interface Explanation {
  rows: LevelRow[];
  reason: string;
}

/** A region's levels as the main camera sees them, and why it is at the one it is. */
export function explain(world: World, located: Located): Explanation {
  const { id, crowd, region } = located;
  const { view, pixelError, errorScale } = world.views.main.selection;
  const { metric } = crowd.hierarchy;
  const scale = world.population.placements.shapes[id * SHAPE_STRIDE + SCALE];
  const limitPx = (crowd.pixelError ?? pixelError) * errorScale;
  const distance = measureDistance(world, located, scale);
  const distancePerThreshold = {
    error: (scale * view.pixelsPerUnit) / limitPx,
    distance: view.zoom / errorScale,
    inverseCoverage: (scale * region.radius * view.focalLength) / errorScale,
  }[metric];

  const rows = region.levels.map(({ kind, triangles }, level): LevelRow => {
    const units = region.thresholds[level] * scale;
    const px = units && (units * view.pixelsPerUnit) / (view.orthographic ? 1 : distance);
    const goesByDistance = limitPx > 0 && (!view.orthographic || metric === 'distance');
    return {
      kind,
      triangles: kind === 'regions' ? region.sourceTriangles : triangles,
      error: metric === 'error' ? { units, px } : null,
      startsAt: goesByDistance ? region.thresholds[level] * distancePerThreshold : null,
    };
  });
  return {
    rows,
    reason: findOverrule(world, located, limitPx) ?? compare(rows, located.level, distance, limitPx, errorScale),
  };
}

function measureDistance({ population, views }: World, { id, crowd, region }: Located, scale: number): number {
  const { eye } = views.main.selection.view;
  const matrix = population.placements.getMatrix(id, new Matrix4());
  if (crowd.hierarchy.metric === 'distance') return new Vector3().setFromMatrixPosition(matrix).distanceTo(eye);
  const box = new Box3().setFromArray(region.bounds).applyMatrix4(matrix);
  const toCenter = box.getCenter(new Vector3()).distanceTo(eye);
  if (crowd.hierarchy.metric === 'inverseCoverage') return toCenter;
  return Math.max(box.distanceToPoint(eye), toCenter - region.radius * scale);
}

function findOverrule({ views }: World, { crowd, region, level }: Located, limitPx: number): string | null {
  if (level === NO_LEVEL) return 'It is out of view.';
  if (crowd.hierarchy.provisional) return 'Its levels are being built. Until then the source is drawn.';
  if (views.selector.rule.forceLevel !== undefined) return 'The panel forces this level.';
  if (crowd.forceLevel !== undefined) return 'Its forceLevel prop holds it at this level.';
  if (region.levels.length === 1) return 'It has only this level: no cheaper one was worth making.';
  return limitPx === 0 ? 'A pixel error of 0 draws the source.' : null;
}

function compare(rows: LevelRow[], level: number, distance: number, limitPx: number, errorScale: number): string {
  const [own, next] = [rows[level], rows.at(level + 1)];
  const limit = `${formatNumber(limitPx)} px${errorScale > 1 ? ', as raised by a budget' : ''}`;
  const at = `At a distance of ${formatNumber(distance)}`;
  const here = own.error
    ? `${at}, level ${level} is ${level === 0 ? 'exact' : `off by ${formatNumber(own.error.px)} px`}. The limit is ${limit}.`
    : `${at}, its thresholds give level ${level}.`;
  if (!next) return `${here} There is no coarser level.`;
  const wouldDo = next.error ? next.error.px <= limitPx : distance >= (next.startsAt ?? Infinity);
  if (wouldDo) return `${here} Level ${level + 1} would just do, but hysteresis waits until it clearly does.`;
  return next.error ? `${here} Level ${level + 1} would be off by ${formatNumber(next.error.px)} px.` : here;
}
