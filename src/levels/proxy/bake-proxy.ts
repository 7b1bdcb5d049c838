import potpack from 'potpack';
import type { BakedMaps, BakedProxy } from '../bake';
import { createMaps } from '../baked-maps';
import { bakeChart, type BakedChart, type BakeSource } from './bake-chart';
import { placeInChart, type Chart } from './charts';
import { fitsOneMap, mergeSlants } from './one-map';
import { writeRelief } from './relief';
import type { Shell } from './shell';

interface PackedChart {
  chart: BakedChart;
  x: number;
  y: number;
  w: number;
  h: number;
}

/** Of a chart's texels. With more of them empty it is the back of a one-sided surface, or spans a void. */
const MOST_EMPTY_SHARE = 0.9;
/** Of all texels. Fewer holes are painted over, since an opaque proxy draws faster and hides what is behind it. */
const CUT_OUT_SHARE = 0.04;

/** Bakes the source onto a shell that lies within `distance` of it. Nothing when no chart sees the source. */
export function bakeProxy(shell: Shell, charts: Chart[], source: BakeSource, distance: number): BakedProxy | undefined {
  const baked = charts
    .map((chart) => bakeChart(shell, chart, source, distance))
    .filter(({ texels, emptyTexels, maps }) => emptyTexels <= MOST_EMPTY_SHARE * texels && maps.surface[3] > 0);
  if (baked.length === 0) return;
  const cutOut = baked.reduce((sum, { texels, emptyTexels }) => sum + emptyTexels - CUT_OUT_SHARE * texels, 0) > 0;
  if (cutOut) for (const chart of baked) chart.relief = undefined;
  const hasOneMap = fitsOneMap(baked);
  if (hasOneMap) for (const chart of baked) chart.relief &&= mergeSlants(chart.relief);
  if (!cutOut) for (const chart of baked) writeRelief(chart.maps, chart.relief);
  const packed = baked.map((chart): PackedChart => ({ chart, x: 0, y: 0, w: chart.view.width, h: chart.view.height }));
  const { w: width, h: height } = potpack(packed);
  const maps: BakedMaps = createMaps(width, height, source.materials);
  if (hasOneMap) maps.normal = null;
  for (const name of ['color', 'normal', 'surface', 'emissive'] as const) paste(maps, packed, name);
  return { kind: 'proxy', ...unwrap(shell, packed, maps), maps, cutOut };
}

function paste(atlas: BakedMaps, packed: PackedChart[], name: 'color' | 'normal' | 'surface' | 'emissive'): void {
  if (!atlas[name]) return;
  const texelsOf = (maps: BakedMaps): Uint32Array => new Uint32Array(maps[name]!.buffer);
  const target = texelsOf(atlas);
  // Coarse mipmaps reach the room between charts, which must not be black.
  target.fill(texelsOf(packed[0].chart.maps)[0]);
  for (const { chart, x, y, w, h } of packed) {
    const texels = texelsOf(chart.maps);
    for (let row = 0; row < h; row++) target.set(texels.subarray(row * w, (row + 1) * w), (y + row) * atlas.width + x);
  }
}

function unwrap(
  shell: Shell,
  packed: PackedChart[],
  { width, height }: BakedMaps,
): Pick<BakedProxy, 'attributes' | 'indices'> {
  const [positions, normals, uvs, acrosses, indices]: number[][] = [[], [], [], [], []];
  const sides: number[][] = [[], []];
  for (const { chart, x, y } of packed) {
    const renamed = new Map<number, number>();
    for (const vertex of chart.triangles.flatMap((triangle) => [
      ...shell.indices.subarray(triangle * 3, triangle * 3 + 3),
    ])) {
      if (!renamed.has(vertex)) {
        renamed.set(vertex, positions.length / 3);
        const [column, row] = placeInChart(shell, vertex, chart.view);
        positions.push(...shell.vertices.subarray(vertex * shell.layout.stride, vertex * shell.layout.stride + 3));
        normals.push(...chart.view.toEye);
        acrosses.push(...chart.view.right);
        sides.forEach((items, axis) =>
          items.push(...(chart.relief ? [...chart.relief.colors[axis], chart.relief.gains[axis]] : [0, 0, 0, 0])),
        );
        uvs.push((x + column) / width, (y + row) / height);
      }
      indices.push(renamed.get(vertex)!);
    }
  }
  const attributes = {
    position: { array: Float32Array.from(positions), itemSize: 3 },
    normal: { array: Float32Array.from(normals), itemSize: 3 },
    uv: { array: Float32Array.from(uvs), itemSize: 2 },
    across: { array: Float32Array.from(acrosses), itemSize: 3 },
    sideAcross: { array: Float32Array.from(sides[0]), itemSize: 4 },
    sideUpward: { array: Float32Array.from(sides[1]), itemSize: 4 },
  };
  return { attributes, indices: Uint32Array.from(indices) };
}
