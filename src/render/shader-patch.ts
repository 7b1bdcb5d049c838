import type { IUniform, Material, WebGLProgramParameters } from 'three';

/** What three compiles a program for. Its types leave out the fields of the environment map. */
export type Program = WebGLProgramParameters & { envMapPMREM?: boolean; envMapMaxLod?: number };

/** Changes to one stage of a stock shader. */
export interface StagePatch {
  /** Takes the place of the stage. */
  whole?: string;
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
  /** For stages that depend on the program's lights or output. */
  stagesFor?(program: Program): Stages | null;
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
    const stages = patches.map((patch) => patch.stagesFor?.(shader) ?? patch);
    shader.vertexShader = stages.reduce((code, { vertex }) => patchStage(code, vertex), prefix + shader.vertexShader);
    shader.fragmentShader = stages.reduce(
      (code, { fragment }) => patchStage(code, fragment),
      prefix + shader.fragmentShader,
    );
  };
  return material;
}

function patchStage(code: string, { whole = code, head = '', opening = '', chunks = {} }: StagePatch = {}): string {
  return whole
    .replace(/#include <(\w+)>/g, (include, name: string) => chunks[name] ?? include)
    .replace(MAIN, `${head}\n${MAIN}\n${opening}`);
}
