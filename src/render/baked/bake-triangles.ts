import type { BakedImpostor, BakedProxy } from '../../levels/bake';
import type { Vector } from '../../levels/picture/view';
import type { Attribute, Attributes } from '../../levels/source-model';
import type { Triangles } from '../shape';
import type { Layers } from './layers';
import type { Place } from './sheet';

/** A cell's coarsest mipmap keeps this many texels, or its outline would be lost. */
const LEAST_CELL_PX = 2;

/** A proxy's shell, with coordinates into its sheet. All that differs between bakes goes with the vertices. */
export function proxyTriangles({ attributes, indices }: BakedProxy, layers: Layers, place: Place): Triangles {
  const { sheet, left, bottom } = place;
  const { maps, roughness, metalness } = layers;
  const { position, uv } = attributes;
  const inSheet = uv.array.map((unit, at) =>
    at % 2 === 0 ? (left + unit * maps.width) / sheet.width : (bottom + unit * maps.height) / sheet.height,
  );
  const count = position.array.length / 3;
  const noSide = repeat([0, 0, 0, 0], count);
  const noRelief = { across: repeat([1, 0, 0], count), sideAcross: noSide, sideUpward: noSide };
  const lodConstants = repeat([roughness, metalness, maps.emissiveScale], count);
  return {
    attributes: { ...noRelief, ...attributes, uv: { array: inSheet, itemSize: 2 }, lodConstants },
    indices,
  };
}

export function impostorTriangles(impostor: BakedImpostor, layers: Layers, { sheet, left, bottom }: Place): Triangles {
  const { maps, views, hemisphere, blankBelow, texelSize, center, radius, halfSize, cylinderRadius } = impostor;
  const cell = [maps.width / views, maps.height / views];
  const coarsestMipmap = Math.min(
    sheet.coarsestMipmap,
    Math.floor(Math.log2(Math.min(cell[0], cell[1] / LEAST_CELL_PX))),
  );
  return card(center, {
    lodExtent: [...halfSize, cylinderRadius],
    lodGrid: [radius, texelSize, views, Number(hemisphere) + 2 * Number(blankBelow)],
    lodSlot: [left, bottom, ...cell],
    lodConstants: [layers.roughness, layers.metalness, maps.emissiveScale, coarsestMipmap],
  });
}

/**
 * Two triangles that a shader spreads out by their `uv`. Their positions all lie at the centre, so that a pass which
 * overrides the material draws nothing rather than a rectangle.
 */
export function card(center: Vector, constants: Record<string, number[]> = {}): Triangles {
  const attributes: Attributes = {
    position: repeat(center, 4),
    uv: { array: Float32Array.of(0, 0, 1, 0, 1, 1, 0, 1), itemSize: 2 },
  };
  for (const [name, item] of Object.entries(constants)) attributes[name] = repeat(item, 4);
  return { attributes, indices: Uint32Array.of(0, 1, 2, 0, 2, 3) };
}

function repeat(item: readonly number[], count: number): Attribute {
  const array = new Float32Array(item.length * count);
  for (let at = 0; at < array.length; at += item.length) array.set(item, at);
  return { array, itemSize: item.length };
}
