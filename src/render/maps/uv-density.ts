import type { Texture } from 'three';
import type { Triangles } from '../shape';

/** This share of a surface may show a coarser mipmap than it should, so that a few collapsed triangles do not decide. */
const IGNORED_AREA_SHARE = 0.01;
/** Measuring more would be felt. Only a source that waits for its levels is so large. */
const MOST_TRIANGLES = 250_000;
const BINS_PER_OCTAVE = 4;
const LEAST_OCTAVE = -32;

const areas = new Float64Array(-2 * LEAST_OCTAVE * BINS_PER_OCTAVE);

/** How far the texture coordinates move in one model unit, where they move least, as the GPU reckons it for mipmaps. */
export function measureUvDensity({ attributes, indices }: Triangles, { channel, anisotropy }: Texture): number {
  const uvs = attributes[channel ? `uv${channel}` : 'uv']?.array;
  if (!uvs || indices.length > 3 * MOST_TRIANGLES) return 0;
  const positions = attributes.position.array;
  areas.fill(0);
  for (let at = 0; at < indices.length; at += 3)
    addTriangle(positions, uvs, indices[at], indices[at + 1], indices[at + 2], anisotropy);

  let ignored = IGNORED_AREA_SHARE * areas.reduce((sum, area) => sum + area);
  const bin = areas.findIndex((area) => (ignored -= area) < 0);
  return bin < 0 ? Infinity : 2 ** (bin / BINS_PER_OCTAVE + LEAST_OCTAVE);
}

function addTriangle(
  positions: Float32Array,
  uvs: Float32Array,
  a: number,
  b: number,
  c: number,
  anisotropy: number,
): void {
  let abSquared = 0;
  let acSquared = 0;
  let abDotAc = 0;
  for (let axis = 0; axis < 3; axis++) {
    const ab = positions[3 * b + axis] - positions[3 * a + axis];
    const ac = positions[3 * c + axis] - positions[3 * a + axis];
    abSquared += ab * ab;
    acSquared += ac * ac;
    abDotAc += ab * ac;
  }
  const areaSquared = abSquared * acSquared - abDotAc * abDotAc;
  if (!(areaSquared > 0)) return;
  const abU = uvs[2 * b] - uvs[2 * a];
  const abV = uvs[2 * b + 1] - uvs[2 * a + 1];
  const acU = uvs[2 * c] - uvs[2 * a];
  const acV = uvs[2 * c + 1] - uvs[2 * a + 1];
  // The squares of the mapping's two stretches have this product and this mean.
  const product = (abU * acV - abV * acU) ** 2 / areaSquared;
  const crossed = (abU * acU + abV * acV) * abDotAc;
  const mean =
    ((abU ** 2 + abV ** 2) * acSquared + (acU ** 2 + acV ** 2) * abSquared - 2 * crossed) / (2 * areaSquared);
  const leastSquared = product / (mean + Math.sqrt(Math.max(0, mean * mean - product)));
  // The longer stretch picks the mipmap, unless anisotropic filtering takes several samples along it.
  const pickedSquared = Math.max(leastSquared, mean / anisotropy ** 2);
  const bin = Math.floor((Math.log2(pickedSquared) / 2 - LEAST_OCTAVE) * BINS_PER_OCTAVE);
  areas[bin > 0 ? Math.min(bin, areas.length - 1) : 0] += Math.sqrt(areaSquared);
}
