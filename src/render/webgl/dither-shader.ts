import type { Material, WebGLProgramParametersWithUniforms } from 'three';
import { DITHER_STEPS } from '../../core/dither';
import { DITHER_UNIT } from '../batching/instance-data';
import { MAIN } from './hooks';

const VERTEX_MAIN = /* glsl */ `
varying float lodDither;
void main() {
  lodSourceMain();
  float packedDither = modelMatrix[0][3];
  #ifdef USE_INSTANCING
    packedDither += instanceMatrix[0][3];
  #endif
  #ifdef USE_BATCHING
    packedDither += getBatchingMatrix(getIndirectIndex(gl_DrawID))[0][3];
  #endif
  lodDither = packedDither * ${(1 / DITHER_UNIT).toExponential()};
}`;

// It discards last, so that the source's derivatives and texture reads still run for whole quads.
const FRAGMENT_MAIN = /* glsl */ `
float lodBayer2(vec2 cell) { return mod(2.0 * cell.x + 3.0 * cell.y, 4.0); }
void main() {
  lodSourceMain();
  vec2 cell = floor(mod(gl_FragCoord.xy, 4.0));
  float rank = 4.0 * lodBayer2(mod(cell, 2.0)) + lodBayer2(floor(cell / 2.0)) + 0.5;
  float cut = floor((lodDither + 0.5) / ${DITHER_STEPS + 1}.0);
  if (rank < lodDither - cut * ${DITHER_STEPS + 1}.0 || rank > ${DITHER_STEPS}.0 - cut) discard;
}`;

/** Makes one of the kit's own materials keep only the pixels of each copy's dither. */
export function ditherByMatrix(material: Material): Material {
  const compile = material.onBeforeCompile.bind(material);
  const cacheKey = material.customProgramCacheKey();
  material.customProgramCacheKey = () => `${cacheKey}|lod-dither`;
  material.onBeforeCompile = (shader, renderer) => {
    compile(shader, renderer);
    shader.vertexShader = wrapMain(shader.vertexShader, VERTEX_MAIN);
    shader.fragmentShader = wrapMain(shader.fragmentShader, `varying float lodDither;${FRAGMENT_MAIN}`);
  };
  return material;
}

/** Makes any shader keep only the pixels of the dither in a uniform. */
export function ditherByUniform(shader: WebGLProgramParametersWithUniforms, lodDither: { value: number }): void {
  shader.uniforms = { ...shader.uniforms, lodDither };
  shader.fragmentShader = wrapMain(shader.fragmentShader, `uniform float lodDither;${FRAGMENT_MAIN}`);
}

function wrapMain(source: string, main: string): string {
  return `${source.replace(MAIN, 'void lodSourceMain()')}\n${main}`;
}
