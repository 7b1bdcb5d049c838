import type { IUniform, Material } from 'three';
import type { MaterialSpec } from '../material-spec';
import { copyMaterial } from '../material-variants';
import { ditherByMatrix, ditherByUniform } from './dither-shader';
import { shareHookUniforms } from './hooks';
import { palettePatch } from './palette-shader';
import { patchMaterial, type ShaderPatch } from './shader-patch';

/** `surface` has the patches for the spec's kind of surface. A mesh needs none. */
export function createMaterial({ base, fades, palette }: MaterialSpec, surface: readonly ShaderPatch[] = []): Material {
  const material = patchMaterial(copyMaterial(base), palette ? [...surface, palettePatch(palette)] : surface);
  return fades ? ditherByMatrix(material) : material;
}

/** The source's own hooks keep working in the copy. */
export function patchCopy(source: Material, dither: IUniform<number> | null): Partial<Material> {
  return {
    customProgramCacheKey: () => `${source.customProgramCacheKey()}${dither ? '|lod-dither-uniform' : ''}`,
    onBeforeCompile(shader, renderer) {
      const stock = new Set(Object.keys(shader.uniforms));
      source.onBeforeCompile(shader, renderer);
      shareHookUniforms(shader.uniforms, stock, source, renderer);
      if (dither) ditherByUniform(shader, dither);
    },
  };
}
