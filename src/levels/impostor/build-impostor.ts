import { MathUtils } from 'three';
import type { BakedImpostor, FullMaps } from '../bake';
import { createMaps, TexelSums } from '../baked-maps';
import { measureBounds, measureRadius } from '../mesh/joined-mesh';
import type { TriangleTree } from '../mesh/triangle-tree';
import { countFragment, Rasterizer, SAMPLES_PER_PIXEL } from '../picture/rasterizer';
import type { Appearance } from '../picture/surface-sampler';
import { spreadDirections, viewFrom, type Vector, type View } from '../picture/view';
import { COARSEST_MIPMAP, directionOf } from './view-grid';

export interface ImpostorOptions {
  /** Texels across the bounding sphere in each view. It is rounded up to a multiple of 8. */
  resolutionPx: number;
  /** Views along each side of the grid. An odd number puts views on the horizon and overhead. */
  views?: number;
  /** Bakes the upper half only. By default that is done for a model that cannot be seen from below. */
  hemisphere?: boolean;
}

const CELL_STEP_PX = 2 ** COARSEST_MIPMAP;
const MOST_MAP_PX = 4096;
/** A model is blank from below when no view from there shows more than this share of the view from above. */
const BLANK_SHARE = 0.02;
/**
 * A smoother face hardly ever catches the sun, but mixed with its neighbours it would, in white specks. Unless it is
 * metal, it looks more like a matt one.
 */
const MIRROR_ROUGHNESS = 0.1;

/** Pictures a mesh from all round. It must have a triangle with an area. */
export function buildImpostor(tree: TriangleTree, appearance: Appearance, options: ImpostorOptions): BakedImpostor {
  const extent = measureExtent(tree);
  const { center, radius, cylinderRadius } = extent;
  const rasterizer = new Rasterizer(tree, appearance);
  const blankBelow = isBlankBelow(rasterizer, center, radius);
  const { resolutionPx, hemisphere = blankBelow } = options;
  const { views = chooseViews(resolutionPx, hemisphere) } = options;
  checkSize(resolutionPx, views);

  // An empty texel on each side lets the outline fade out within its cell.
  const height = roundUpToCell(resolutionPx);
  const texelSize = (2 * radius) / (height - 2);
  const width = Math.min(height, roundUpToCell((2 * cylinderRadius) / texelSize + 2));
  const materials = new Set(Array.from(tree.triangles, (triangle) => rasterizer.sampler.materialOf(triangle)));
  const maps = createMaps(width * views, height * views, [...materials]);
  const sums = new TexelSums(width, height, maps.shading);
  // three draws blended cards whole into shadow maps.
  const solid = { ...appearance, materials: appearance.materials.map((material) => ({ ...material, blended: false })) };
  const caster = [...materials].some(({ blended }) => blended) ? new Rasterizer(tree, solid) : null;
  for (let row = 0; row < views; row++) {
    for (let column = 0; column < views; column++) {
      const view = viewFrom(directionOf({ views, hemisphere }, column, row), center, texelSize, height);
      gather(rasterizer, { ...view, width }, radius, sums);
      sums.encode(maps, { left: column * width, bottom: row * height });
      if (caster) addShadow(caster, { ...view, width }, maps, row * height * maps.width + column * width);
    }
  }
  return { kind: 'impostor', maps, views, hemisphere, blankBelow, texelSize, ...extent };
}

/** Model units. At no smaller error is an impostor drawn with texels larger than pixels. */
export function leastImpostorError({ texelSize }: BakedImpostor): number {
  return texelSize;
}

/** A larger picture shows more of the shift between neighbouring views, so it needs more of them. */
function chooseViews(resolutionPx: number, hemisphere: boolean): number {
  const views =
    resolutionPx <= 16 ? 7 : resolutionPx <= 32 ? 9 : resolutionPx <= 48 ? 13 : resolutionPx <= 64 ? 15 : 17;
  return hemisphere ? views - 2 : views;
}

function checkSize(resolutionPx: number, views: number): void {
  if (!(resolutionPx >= 1)) throw new Error(`An impostor's resolution must be at least 1 pixel, not ${resolutionPx}.`);
  if (!Number.isInteger(views) || views < 3)
    throw new Error(`An impostor's views a side must be a whole number from 3 up, not ${views}.`);
  if (roundUpToCell(resolutionPx) * views > MOST_MAP_PX)
    throw new Error(`${views} views of ${resolutionPx} pixels exceed an impostor's ${MOST_MAP_PX} a side. Lower one.`);
}

function roundUpToCell(texels: number): number {
  return Math.ceil(texels / CELL_STEP_PX) * CELL_STEP_PX;
}

function measureExtent(tree: TriangleTree): Pick<BakedImpostor, 'center' | 'radius' | 'halfSize' | 'cylinderRadius'> {
  const { mesh, corners } = tree;
  const box = measureBounds(mesh);
  const radius = measureRadius(mesh, box);
  if (!(radius > 0)) throw new Error('An impostor needs a model with triangles that have a size.');
  const halfSize: Vector = [(box[3] - box[0]) / 2, (box[4] - box[1]) / 2, (box[5] - box[2]) / 2];
  const center: Vector = [box[0] + halfSize[0], box[1] + halfSize[1], box[2] + halfSize[2]];
  let squared = 0;
  for (let at = 0; at < corners.length; at += 3)
    squared = Math.max(squared, (corners[at] - center[0]) ** 2 + (corners[at + 2] - center[2]) ** 2);
  return { center, radius, halfSize, cylinderRadius: Math.sqrt(squared) };
}

function isBlankBelow(rasterizer: Rasterizer, center: Vector, radius: number): boolean {
  const sizePx = 32;
  const countCovered = (toEye: Vector): number => {
    const { entries } = rasterizer.draw(viewFrom(toEye, center, (2 * radius) / sizePx, sizePx));
    return entries.subarray(0, sizePx * sizePx * SAMPLES_PER_PIXEL).filter((entry) => entry >= 0).length;
  };
  const mostCovered = BLANK_SHARE * countCovered([0, 1, 0]);
  return mostCovered > 0 && spreadDirections(32).every((toEye) => toEye[1] > 0 || countCovered(toEye) <= mostCovered);
}

/** `corner` is the first texel of the view's cell. */
function addShadow(caster: Rasterizer, view: View, { color, surface, width }: FullMaps, corner: number): void {
  const { entries } = caster.draw(view);
  for (let row = 0, at = 0; row < view.height; row++) {
    for (let column = 0; column < view.width; column++) {
      let covered = 0;
      for (const end = at + SAMPLES_PER_PIXEL; at < end; at++) if (entries[at] >= 0) covered++;
      const alpha = 4 * (corner + row * width + column) + 3;
      if (surface[alpha] > 0) surface[alpha] = 255 - Math.max(0, (255 * covered) / SAMPLES_PER_PIXEL - color[alpha]);
    }
  }
}

/** Samples each triangle once in each texel where it shows, weighted by how much of the texel it covers. */
function gather(rasterizer: Rasterizer, view: View, radius: number, sums: TexelSums): void {
  const { entries, depths } = rasterizer.draw(view);
  sums.clear();
  for (let row = 0, texel = 0; row < view.height; row++) {
    for (let column = 0; column < view.width; column++, texel++) {
      const end = (texel + 1) * SAMPLES_PER_PIXEL;
      for (let at = end - SAMPLES_PER_PIXEL; at < end; at++) {
        const count = countFragment(entries, at);
        if (count === 0) continue;
        const entry = entries[at];
        let depth = 0;
        for (let other = at; other < end; other++) if (entries[other] === entry) depth += depths[other];
        if (entry < 0) sums.miss(texel, count);
        else {
          const surface = rasterizer.sampler.sample(rasterizer.locate(entry, column, row));
          if (surface.roughness < MIRROR_ROUGHNESS)
            surface.roughness = MathUtils.lerp(1, surface.roughness, surface.metalness);
          sums.add(texel, surface, count, 0.5 + depth / (2 * radius * count));
        }
      }
    }
  }
}
