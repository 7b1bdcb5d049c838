import { boxRadius, type Box } from '../../core/box';
import type { FullMaps } from '../bake';
import { createMaps, TexelSums } from '../baked-maps';
import { countFragment, SAMPLES_PER_PIXEL, type Rasterizer, type Slab } from '../picture/rasterizer';
import type { SourceMaterial } from '../source-model';
import { placeInChart, type Chart } from './charts';
import { coverCells } from './cover-cells';
import { measureRelief, type Relief } from './relief';
import { sharpen } from './sharpen';
import type { Shell } from './shell';

export interface BakedChart extends Chart {
  maps: FullMaps;
  /** 1 for each texel within its triangles. */
  isInside: Uint8Array;
  /** How many those are, and how many of them the source leaves mostly empty. */
  texels: number;
  emptyTexels: number;
  relief: Relief | undefined;
}

export interface BakeSource {
  rasterizer: Rasterizer;
  materials: SourceMaterial[];
  /** True to paint on the shell all that lies behind it, however far. */
  isDeep: boolean;
}

/** In shell distances. A slanted face is that much farther along the view; behind it, a deep recess still shows. */
const FRONT_REACH = 1.5;
const BACK_REACH = 6;
const MARGIN_TEXELS = 0.5;
const LEAST_RELIEF_TEXELS = 24;

/** Pictures the source where it lies near a chart's triangles, which are within `distance` of it. */
export function bakeChart(
  shell: Shell,
  chart: Chart,
  { rasterizer, materials, isDeep }: BakeSource,
  distance: number,
): BakedChart {
  const { view } = chart;
  const { width, height } = view;
  const { isInside, ...surface } = drawDepths(shell, chart);
  const behind = isDeep ? 2 * boxRadius([...rasterizer.tree.boxes.subarray(6, 12)] as Box) : BACK_REACH * distance;
  const slab = { ...surface, front: FRONT_REACH * distance, behind };
  const { entries } = rasterizer.draw(view, slab);
  const maps = createMaps(width, height, materials);
  const sums = new TexelSums(width, height, maps.shading);
  let [texels, emptyTexels] = [0, 0];
  for (let row = 0, texel = 0; row < height; row++) {
    for (let column = 0; column < width; column++, texel++) {
      if (slab.depths[texel] === Infinity) continue;
      const covered = addTexel(sums, rasterizer, entries, column, row);
      if (!isInside[texel]) continue;
      sums.miss(texel, SAMPLES_PER_PIXEL - covered);
      texels++;
      if (2 * covered < SAMPLES_PER_PIXEL) emptyTexels++;
    }
  }
  sums.encode(maps);
  const isFlat = slab.range[1] - slab.range[0] < distance && texels >= LEAST_RELIEF_TEXELS;
  // Sides are drawn by the code that lights them.
  const relief = isFlat && maps.shading !== 'unlit' ? measureRelief(rasterizer, view, slab, maps.color) : undefined;
  sharpen(maps.color, width, 4);
  if (relief) sharpen(relief.shares, width, 2);
  return { ...chart, maps, isInside, texels, emptyTexels, relief };
}

/** Returns the samples covered. */
function addTexel(sums: TexelSums, rasterizer: Rasterizer, entries: Int32Array, column: number, row: number): number {
  const texel = row * sums.width + column;
  let covered = 0;
  for (let at = texel * SAMPLES_PER_PIXEL; at < (texel + 1) * SAMPLES_PER_PIXEL; at++) {
    const count = entries[at] < 0 ? 0 : countFragment(entries, at);
    if (count > 0) sums.add(texel, rasterizer.sampler.sample(rasterizer.locate(entries[at], column, row)), count);
    covered += count;
  }
  return covered;
}

function drawDepths(
  shell: Shell,
  { triangles, view }: Chart,
): Pick<Slab, 'depths' | 'range'> & { isInside: Uint8Array } {
  const { width, height } = view;
  const depths = new Float32Array(width * height).fill(Infinity);
  const isInside = new Uint8Array(width * height);
  const range: Slab['range'] = [Infinity, -Infinity];
  for (const triangle of triangles) {
    const [a, b, c] = [0, 1, 2].map((corner) => placeInChart(shell, shell.indices[triangle * 3 + corner], view));
    const corners = Float64Array.of(a[0], a[1], b[0], b[1], c[0], c[1]);
    const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    if (!(area > 0)) continue;
    const slopeX = ((b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])) / area;
    const slopeY = ((c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])) / area;
    range[0] = Math.min(range[0], a[2], b[2], c[2]);
    range[1] = Math.max(range[1], a[2], b[2], c[2]);
    coverCells(corners, MARGIN_TEXELS, view, (row, start, end) => {
      for (let column = start, texel = row * width + start; column < end; column++, texel++) {
        if (!isInside[texel]) depths[texel] = a[2] + (column + 0.5 - a[0]) * slopeX + (row + 0.5 - a[1]) * slopeY;
      }
    });
    coverCells(corners, 0, view, (row, start, end) => isInside.fill(1, row * width + start, row * width + end));
  }
  return { depths, range, isInside };
}
