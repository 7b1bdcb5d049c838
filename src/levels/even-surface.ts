import type { BakedMaps } from './bake';
import type { LevelTree } from './level-tree';

/** Bytes of one value may be rounded either way. */
const ROUNDING = 1;
/** In bytes. A surface that is this rough mirrors so little that small differences in its roughness do not show. */
const MATTE = { leastRoughness: 150, roughnessRange: 60, mostMetalness: 8 };

interface Range {
  least: number;
  most: number;
}

/** The one texel that can stand for a whole surface map, if any. */
export function findEvenSurface(surface: Uint8Array): Uint8Array | null {
  const [occlusion, roughness, metalness, alpha] = measureChannels(surface);
  const isAllMatte = roughness.least >= MATTE.leastRoughness && metalness.most <= MATTE.mostMetalness;
  const isEven =
    Math.min(occlusion.least, alpha.least) >= 255 - ROUNDING &&
    roughness.most - roughness.least <= (isAllMatte ? MATTE.roughnessRange : 2 * ROUNDING) &&
    (isAllMatte || metalness.most - metalness.least <= 2 * ROUNDING);
  const middleOf = ({ least, most }: Range): number => (least + most) / 2;
  return isEven ? Uint8Array.of(255, middleOf(roughness), middleOf(metalness), 255) : null;
}

/** Frees a third of most bakes' memory before they go to the main thread. After this they can only be drawn. */
export function shrinkEvenSurface(maps: BakedMaps): void {
  maps.surface = findEvenSurface(maps.surface) ?? maps.surface;
}

export function shrinkEvenSurfaces(tree: LevelTree): LevelTree {
  for (const { bake } of tree.levels) if (bake) shrinkEvenSurface(bake.maps);
  tree.children.forEach(shrinkEvenSurfaces);
  return tree;
}

function measureChannels(bytes: Uint8Array): Range[] {
  const texels = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const ranges = [0, 1, 2, 3].map(() => ({ least: 255, most: 0 }));
  for (let texel = 0; texel < texels.length; texel++) {
    // A view that shows nothing is left all zeros.
    if (texels[texel] === 0 || (texel > 0 && texels[texel] === texels[texel - 1])) continue;
    for (let channel = 0; channel < 4; channel++) {
      ranges[channel].least = Math.min(ranges[channel].least, bytes[texel * 4 + channel]);
      ranges[channel].most = Math.max(ranges[channel].most, bytes[texel * 4 + channel]);
    }
  }
  return ranges;
}
