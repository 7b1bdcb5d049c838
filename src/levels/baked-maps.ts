import type { FullMaps } from './bake';
import { encodeSRGB } from './picture/srgb';
import type { Surface } from './picture/surface-sampler';
import type { SourceMaterial } from './source-model';

/** Where each sum lies among a texel's numbers. */
const COVERED = 0;
const MISSED = 1;
const ALBEDO = 2;
const NORMAL = 5;
const DEPTH = 8;
const SURFACE = 9;
/** What emission adds to the square root of the colour shown, and what of it lies beyond white. */
const GLOW = 12;
const GLARE = 15;
const STRIDE = 18;

/** Of white: the light that a glowing surface is taken to be in. */
const TYPICAL_LIGHT = 0.5;
/** Glare is kept only where nearly all of a texel is white, which this power tells. */
const GLARE_POWER = 8;

/** From the plainest up. A bake takes the richest among its materials. */
const SHADINGS: SourceMaterial['shading'][] = ['unlit', 'lambert', 'phong', 'standard'];

/** Blank maps that can hold what these materials look like. */
export function createMaps(width: number, height: number, materials: readonly SourceMaterial[]): FullMaps {
  const shading = SHADINGS.findLast((name) => materials.some((material) => material.shading === name)) ?? 'unlit';
  const glows = materials.map((material) =>
    material.shading === 'unlit' && shading !== 'unlit' ? material.color : material.emissive,
  );
  const emissiveScale = glows.reduce((most, glow) => Math.max(most, ...glow), 0);
  const blank = (): Uint8Array => new Uint8Array(width * height * 4);
  const emissive = emissiveScale > 0 ? blank() : null;
  return { width, height, shading, color: blank(), normal: blank(), surface: blank(), emissive, emissiveScale };
}

/** Gathers samples of a surface into texels, numbered `row * width + column`, and writes their means to maps. */
export class TexelSums {
  private readonly sums: Float32Array;

  /** `shading` is that of the maps: among lit surfaces an unlit one is baked as black that glows. */
  constructor(
    readonly width: number,
    readonly height: number,
    private readonly shading: SourceMaterial['shading'],
  ) {
    this.sums = new Float32Array(width * height * STRIDE);
  }

  /** Adds a sample that met the surface. `depth`, 0 to 1, goes to the normal map's alpha. */
  add(texel: number, surface: Surface, weight = 1, depth = 1): void {
    const { sums } = this;
    const { albedo, normal, emission } = surface;
    const at = texel * STRIDE;
    const glows = surface.shading === 'unlit' && this.shading !== 'unlit';
    sums[at + COVERED] += weight;
    for (let axis = 0; axis < 3; axis++) {
      // A multisampled canvas mixes colours as they are shown: cut off at white, and much as their square roots.
      const lit = glows ? 0 : Math.min(1, albedo[axis]);
      const glow = emission[axis] + (glows ? albedo[axis] : 0);
      sums[at + ALBEDO + axis] += weight * Math.sqrt(lit);
      sums[at + NORMAL + axis] += weight * normal[axis];
      if (glow === 0) continue;
      const shown = TYPICAL_LIGHT * lit + glow;
      sums[at + GLOW + axis] += weight * (Math.sqrt(Math.min(1, shown)) - Math.sqrt(TYPICAL_LIGHT * lit));
      sums[at + GLARE + axis] += weight * Math.max(0, shown - 1);
    }
    sums[at + DEPTH] += weight * depth;
    sums[at + SURFACE] += weight * surface.occlusion;
    sums[at + SURFACE + 1] += weight * surface.roughness;
    sums[at + SURFACE + 2] += weight * surface.metalness;
  }

  /** Adds a sample that met nothing, which lowers the texel's coverage. */
  miss(texel: number, weight = 1): void {
    this.sums[texel * STRIDE + MISSED] += weight;
  }

  clear(): void {
    this.sums.fill(0);
  }

  /**
   * Writes the texels to a rectangle of `maps`. Where normals disagree within a texel their mean stays short, and
   * shaders light by that length. Texels that met nothing take their nearest neighbour's
   * values with no coverage; texels with no sample at all take its coverage too.
   */
  encode(maps: FullMaps, { left = 0, bottom = 0 } = {}): FullMaps {
    const { sums, width, height } = this;
    const { color, normal, surface, emissive, emissiveScale } = maps;
    const states = new Uint8Array(width * height);
    for (let row = 0, texel = 0; row < height; row++) {
      for (let to = ((bottom + row) * maps.width + left) * 4; texel < (row + 1) * width; texel++, to += 4) {
        const at = texel * STRIDE;
        const covered = sums[at + COVERED];
        states[texel] = covered > 0 ? FILLED : sums[at + MISSED] > 0 ? EMPTY : UNSAMPLED;
        if (covered === 0) continue;
        const normalScale = 127.5 / covered;
        for (let axis = 0; axis < 3; axis++) {
          color[to + axis] = encodeSRGB((sums[at + ALBEDO + axis] / covered) ** 2);
          normal[to + axis] = sums[at + NORMAL + axis] * normalScale + 127.99;
          surface[to + axis] = toByte(sums[at + SURFACE + axis] / covered);
          if (emissive) emissive[to + axis] = encodeSRGB(this.mixEmission(at + axis, covered) / emissiveScale);
        }
        color[to + 3] = toByte(covered / (covered + sums[at + MISSED]));
        normal[to + 3] = toByte(sums[at + DEPTH] / covered);
        surface[to + 3] = 255;
        if (emissive) emissive[to + 3] = 255;
      }
    }
    dilate(maps, states, width, bottom * maps.width + left);
    return maps;
  }

  /** `at` is that of a texel, plus the channel. */
  private mixEmission(at: number, covered: number): number {
    const { sums } = this;
    const lit = (Math.sqrt(TYPICAL_LIGHT) * sums[at + ALBEDO]) / covered;
    const shown = lit + sums[at + GLOW] / covered;
    return shown ** 2 - lit ** 2 + (shown ** GLARE_POWER * sums[at + GLARE]) / covered;
  }
}

const UNSAMPLED = 0;
const EMPTY = 1;
const FILLED = 2;

/** Floods outwards from the filled texels, so that filtering never mixes in black. */
function dilate(maps: FullMaps, states: Uint8Array, width: number, corner: number): void {
  const [color, normal, surface, emissive] = [maps.color, maps.normal, maps.surface, maps.emissive].map(
    (map) => map && new Uint32Array(map.buffer, map.byteOffset, map.length / 4),
  );
  const queue = new Uint32Array(states.length);
  let end = 0;
  for (let texel = 0; texel < states.length; texel++) if (states[texel] === FILLED) queue[end++] = texel;
  for (let next = 0; next < end && end < states.length; next++) {
    const texel = queue[next];
    const row = (texel / width) | 0;
    const column = texel - row * width;
    const from = corner + row * maps.width + column;
    for (let side = 0; side < 4; side++) {
      const across = side === 0 ? -1 : side === 1 ? 1 : 0;
      const upward = side === 2 ? -1 : side === 3 ? 1 : 0;
      const neighbour = texel + across + upward * width;
      if (column + across < 0 || column + across >= width || neighbour < 0 || neighbour >= states.length) continue;
      if (states[neighbour] === FILLED) continue;
      const to = from + across + upward * maps.width;
      color![to] = color![from];
      normal![to] = normal![from];
      surface![to] = surface![from];
      if (emissive) emissive[to] = emissive[from];
      if (states[neighbour] === EMPTY) maps.color[to * 4 + 3] = 0;
      states[neighbour] = FILLED;
      queue[end++] = neighbour;
    }
  }
}

function toByte(unit: number): number {
  return Math.max(0, Math.min(1, unit)) * 255 + 0.5;
}
