import type { IUniform, Material } from 'three';
import type { MaterialSpec } from '../material-spec';
import { copyMaterial } from '../material-variants';
import { ditherByMatrix, ditherByUniform } from './dither-shader';
import { replaceChunks, shareHookUniforms } from './hooks';
import { palettePatch, REPLACE_COLOR } from './paint-shader';
import { patchMaterial, type ShaderPatch } from './shader-patch';

/** `surface` has the patches for the spec's kind of surface. A mesh needs none. */
export function createMaterial(
  { base, fades, palette, replacesColor }: MaterialSpec,
  surface: readonly ShaderPatch[] = [],
): Material {
  const casts = 'isMeshDepthMaterial' in base || 'isMeshDistanceMaterial' in base;
  const paints = [...(palette ? [palettePatch(palette)] : []), ...(replacesColor && !casts ? [REPLACE_COLOR] : [])];
  const material = patchMaterial(copyMaterial(base), [...surface, ...paints]);
  return fades ? ditherByMatrix(material) : material;
}

/** The source's own hooks keep working in the copy. */
export function patchCopy(
  source: Material,
  dither: IUniform<number> | null,
  replacesColor: boolean,
): Partial<Material> {
  return {
    customProgramCacheKey: () =>
      `${source.customProgramCacheKey()}${dither ? '|lod-dither-uniform' : ''}${replacesColor ? '|lod-color' : ''}`,
    onBeforeCompile(shader, renderer) {
      const stock = new Set(Object.keys(shader.uniforms));
      source.onBeforeCompile(shader, renderer);
      shareHookUniforms(shader.uniforms, stock, source, renderer);
      if (replacesColor && shader.shaderID) {
        const alphatest_fragment = 'diffuseColor.rgb = diffuse;\n#include <alphatest_fragment>';
        // The source's hook may have taken the chunk out.
        shader.fragmentShader = replaceChunks(shader.fragmentShader, { alphatest_fragment }, '');
      }
      if (dither) ditherByUniform(shader, dither);
    },
  };
}
