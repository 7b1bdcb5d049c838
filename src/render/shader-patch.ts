import type { IUniform, Material } from 'three';

/** Changes to one stage of a stock shader. */
export interface StagePatch {
  /** Goes before `main`. */
  head?: string;
  /** Goes first in `main`. */
  opening?: string;
  /** By name, what takes the place of each `#include` that the shader has. */
  chunks?: Record<string, string>;
}

export interface Stages {
  vertex?: StagePatch;
  fragment?: StagePatch;
}

export interface ShaderPatch extends Stages {
  /** Tells its programs from those of other patches. */
  name: string;
  defines?: string[];
  uniforms?: Record<string, IUniform>;
}

const MAIN = 'void main() {';

/** Applies the patches in order, after any earlier ones. A later one's opening runs before an earlier one's. */
export function patchMaterial<Patched extends Material>(material: Patched, patches: readonly ShaderPatch[]): Patched {
  const defines = patches.flatMap((patch) => patch.defines ?? []);
  const cacheKey = [material.customProgramCacheKey(), ...patches.map(({ name }) => name), ...defines].join('|');
  const prefix = defines.map((name) => `#define ${name}\n`).join('');
  material.customProgramCacheKey = () => cacheKey;
  const compile = material.onBeforeCompile.bind(material);
  material.onBeforeCompile = (shader, renderer) => {
    compile(shader, renderer);
    Object.assign(shader.uniforms, ...patches.map(({ uniforms }) => uniforms));
    shader.vertexShader = patches.reduce((code, { vertex }) => patchStage(code, vertex), prefix + shader.vertexShader);
    shader.fragmentShader = patches.reduce(
      (code, { fragment }) => patchStage(code, fragment),
      prefix + shader.fragmentShader,
    );
  };
  return material;
}

function patchStage(code: string, { head = '', opening = '', chunks = {} }: StagePatch = {}): string {
  return code
    .replace(/#include <(\w+)>/g, (include, name: string) => chunks[name] ?? include)
    .replace(MAIN, `${head}\n${MAIN}\n${opening}`);
}
