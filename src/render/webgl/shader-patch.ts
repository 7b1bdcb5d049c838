import type { IUniform, Material } from 'three';
import { MAIN, replaceChunks, type Chunks } from './hooks';

/** Changes to one stage of a stock shader. */
export interface StagePatch {
  /** Goes before `main`. */
  head?: string;
  /** Goes first in `main`. */
  opening?: string;
  chunks?: Chunks;
}

export interface ShaderPatch {
  /** Tells its programs from those of other patches. */
  name: string;
  defines?: string[];
  uniforms?: Record<string, IUniform>;
  vertex?: StagePatch;
  fragment?: StagePatch;
}

const OPENING = new RegExp(`${MAIN.source}\\s*{`);

/** Applies the patches in order, after any earlier ones. A later one's opening runs before an earlier one's. */
export function patchMaterial(material: Material, patches: readonly ShaderPatch[]): Material {
  if (patches.length === 0) return material;
  const defines = patches.flatMap((patch) => patch.defines ?? []);
  const cacheKey = [material.customProgramCacheKey(), ...patches.map(({ name }) => name), ...defines].join('|');
  const prefix = defines.map((name) => `#define ${name}\n`).join('');
  const compile = material.onBeforeCompile.bind(material);
  material.customProgramCacheKey = () => cacheKey;
  material.onBeforeCompile = (shader, renderer) => {
    compile(shader, renderer);
    Object.assign(shader.uniforms, ...patches.map(({ uniforms }) => uniforms));
    const patchStage = (code: string, { head = '', opening = '', chunks = {} }: StagePatch = {}): string =>
      replaceChunks(code, chunks, shader.shaderID).replace(OPENING, (main) => `${head}\n${main}\n${opening}`);
    shader.vertexShader = patches.map(({ vertex }) => vertex).reduce<string>(patchStage, prefix + shader.vertexShader);
    shader.fragmentShader = patches
      .map(({ fragment }) => fragment)
      .reduce<string>(patchStage, prefix + shader.fragmentShader);
  };
  return material;
}
