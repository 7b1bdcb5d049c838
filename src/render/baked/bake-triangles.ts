import type { BakedImpostor, BakedProxy } from '../../levels/bake';
import type { Attribute } from '../../levels/source-model';
import type { Triangles } from '../shape';
import type { Layers } from './layers';
import type { Place } from './sheet';

/** Up to this size, the pixels that an octagon saves cost less than its four extra triangles. */
const MOST_QUAD_PX = 40;
/** A cell's coarsest mipmap keeps this many texels, or its outline would be lost. */
const LEAST_CELL_PX = 2;

/** A proxy's shell, with coordinates into its sheet. All that differs between bakes goes with the vertices. */
export function proxyTriangles({ attributes, indices }: BakedProxy, layers: Layers, place: Place): Triangles {
  const { sheet, left, bottom } = place;
  const { maps, roughness, metalness } = layers;
  const { position, normal, uv } = attributes;
  const inSheet = uv.array.map((unit, at) =>
    at % 2 === 0 ? (left + unit * maps.width) / sheet.width : (bottom + unit * maps.height) / sheet.height,
  );
  const lodConstants = repeat([roughness, metalness, maps.emissiveScale], position.array.length / 3);
  return { attributes: { position, normal, uv: { array: inSheet, itemSize: 2 }, lodConstants }, indices };
}

/**
 * A polygon that the shader fits round the model. Its positions all lie at the centre, so that a pass which overrides
 * the material draws nothing rather than a card.
 */
export function impostorTriangles(impostor: BakedImpostor, layers: Layers, { sheet, left, bottom }: Place): Triangles {
  const { maps, views, hemisphere, texelSize, center, radius, halfSize, cylinderRadius } = impostor;
  const cell = [maps.width / views, maps.height / views];
  const coarsestMipmap = Math.min(sheet.coarsestMipmap, Math.floor(Math.log2(cell[1] / LEAST_CELL_PX)));
  const sides = cell[1] <= MOST_QUAD_PX ? 4 : 8;
  const outwards = (side: number): number[] => [Math.cos, Math.sin].map((part) => part((2 * Math.PI * side) / sides));
  const edges = Array.from({ length: sides }, (_, side) => [...outwards(side), ...outwards(side + 1)]);
  return {
    attributes: {
      position: repeat(center, sides),
      lodEdges: { array: Float32Array.from(edges.flat()), itemSize: 4 },
      lodExtent: repeat([...halfSize, cylinderRadius], sides),
      lodGrid: repeat([radius, texelSize, views, Number(hemisphere)], sides),
      lodSlot: repeat([left, bottom, ...cell], sides),
      lodConstants: repeat([layers.roughness, layers.metalness, maps.emissiveScale, coarsestMipmap], sides),
    },
    indices: sides === 4 ? Uint32Array.of(0, 1, 2, 0, 2, 3) : OCTAGON.slice(),
  };
}

/** A square and four ears, which has shorter inner edges than a fan. */
const OCTAGON = Uint32Array.of(0, 2, 4, 0, 4, 6, 0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 0);

/** Its corners are in `uv`, for the same reason as an impostor's are not in `position`. */
export function billboardTriangles(): Triangles {
  const uv = { array: Float32Array.of(0, 0, 1, 0, 1, 1, 0, 1), itemSize: 2 };
  return { attributes: { position: repeat([0, 0, 0], 4), uv }, indices: Uint32Array.of(0, 1, 2, 0, 2, 3) };
}

function repeat(item: readonly number[], count: number): Attribute {
  const array = new Float32Array(item.length * count);
  for (let at = 0; at < array.length; at += item.length) array.set(item, at);
  return { array, itemSize: item.length };
}
