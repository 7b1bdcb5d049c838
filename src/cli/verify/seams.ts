import type { TileRegion } from '../../formats/tileset/format';
import { concatenate, hashEdges, includes, keepOpen } from '../make/edges';
import { listRegions } from '../write/built-region';
import { readGeometry } from './region-reader';

/**
 * For each region, the hashes of the edges along which its source goes on in another region, of whatever input. When
 * every level keeps its region's, no mix of levels has a crack.
 */
export async function findSeams(root: TileRegion): Promise<Map<TileRegion, Float64Array>> {
  const regions = listRegions(root);
  const open = new Map<TileRegion, Float64Array>();
  for (const region of regions.slice(1).reverse()) {
    const { children, copies, levels, origin } = region;
    const source = children.length > 0 || copies ? [] : await readGeometry(levels[0].mesh!);
    const own = source.map((primitive) => hashEdges(primitive, origin));
    open.set(region, keepOpen([...own, ...children.map((child) => open.get(child)!)]));
  }
  const seams = new Map<TileRegion, Float64Array>([[root, new Float64Array()]]);
  for (const region of regions) {
    const inside = concatenate(region.children.map((child) => open.get(child)!)).sort();
    const isSeam = (edge: number): boolean => includes(inside, -edge) || includes(seams.get(region)!, edge);
    for (const child of region.children) seams.set(child, open.get(child)!.filter(isSeam));
  }
  return seams;
}
