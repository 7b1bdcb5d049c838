import type { BakedImpostor } from '../bake';
import { toTextures } from '../picture/bake-textures';
import { Lighting } from '../picture/lighting';
import { getMipmaps } from '../picture/mipmaps';
import { BACKGROUND, type Subject } from '../picture/picture-mesh';
import { SAMPLES_PER_PIXEL } from '../picture/rasterizer';
import { decodeSRGB } from '../picture/srgb';
import { Surface } from '../picture/surface-sampler';
import type { SourceTexture } from '../source-model';
import { CellRay, locateFirstPixel } from './cell-ray';
import { COARSEST_MIPMAP, viewsAround } from './view-grid';

/** Colour, normal, surface and, if there is one, the emissive map. */
type Textures = SourceTexture[];

/** Pictures an impostor as its shader does on a multisampled canvas. */
export function pictureImpostor(impostor: BakedImpostor): Subject {
  const finest = toTextures(impostor.maps);
  const lighting = new Lighting();
  const surface = Object.assign(new Surface(), { shading: impostor.maps.shading, scatters: true });
  return (view) => {
    const { width, height } = view;
    const level = Math.min(COARSEST_MIPMAP, Math.floor(Math.log2(view.pixelSize / impostor.texelSize)));
    const textures = level > 0 ? finest.map((texture) => getMipmaps(texture)[level] ?? texture) : finest;
    const cells = impostor.blankBelow && view.toEye[1] < 0 ? [] : viewsAround(impostor, view.toEye);
    const rays = cells.map((cell) => new CellRay(impostor, cell, view));
    const [firstColumn, firstRow] = locateFirstPixel(view, impostor.center);
    const halfCellPx = impostor.texelSize / view.pixelSize / impostor.views / 2;
    const data = new Uint8Array(width * height * 4);
    lighting.aim(view);
    for (let row = 0, at = 0; row < height; row++) {
      for (let column = 0; column < width; column++, at += 4) {
        const onCard =
          shareWithin(firstColumn + column, impostor.maps.width * halfCellPx) *
          shareWithin(firstRow + row, impostor.maps.height * halfCellPx);
        for (const ray of rays) ray.aim(column, row);
        if (onCard > 0) blendViews(rays, textures, impostor.maps.emissiveScale, surface);
        const coverage = Math.round(onCard * surface.alpha * SAMPLES_PER_PIXEL) / SAMPLES_PER_PIXEL;
        const lit = coverage > 0 ? lighting.shade(surface, column, row) : BACKGROUND;
        for (let channel = 0; channel < 3; channel++)
          data[at + channel] = BACKGROUND[channel] + coverage * (lit[channel] - BACKGROUND[channel]);
        data[at + 3] = coverage * 255;
      }
    }
    return { width, height, data };
  };
}

/** How much of a pixel lies within `reachPx` of the middle of the card. */
function shareWithin(offsetPx: number, reachPx: number): number {
  return Math.max(0, Math.min(1, reachPx + 0.5 - Math.abs(offsetPx)));
}

const seenNormal = new Float64Array(3);

/** Leaves in `surface` the mean of what the views see, each weighted by its coverage too. */
function blendViews(rays: CellRay[], textures: Textures, emissiveScale: number, surface: Surface): void {
  const [colors, normals, surfaces, glows] = textures;
  const { albedo, normal, emission } = surface;
  surface.alpha = 0;
  albedo.fill(0);
  emission.fill(0);
  for (const ray of rays) {
    ray.step(normals);
    let texel = ray.step(normals);
    for (let axis = 0; axis < 3; axis++) seenNormal[axis] = texel[axis] * 2 - 1;
    texel = ray.read(colors);
    const weight = ray.cell.weight * texel[3];
    if (weight === 0) continue;
    const share = weight / (surface.alpha += weight);
    for (let axis = 0; axis < 3; axis++) {
      albedo[axis] += share * (texel[axis] - albedo[axis]);
      normal[axis] += share * (seenNormal[axis] - normal[axis]);
    }
    texel = ray.read(surfaces);
    surface.occlusion += share * (texel[0] - surface.occlusion);
    surface.roughness += share * (texel[1] - surface.roughness);
    surface.metalness += share * (texel[2] - surface.metalness);
    if (!glows) continue;
    texel = ray.read(glows);
    for (let axis = 0; axis < 3; axis++) emission[axis] += share * (texel[axis] - emission[axis]);
  }
  if (surface.alpha === 0) return;
  for (let axis = 0; axis < 3; axis++) {
    albedo[axis] = decodeSRGB(albedo[axis]);
    emission[axis] = decodeSRGB(emission[axis]) * emissiveScale;
  }
}
