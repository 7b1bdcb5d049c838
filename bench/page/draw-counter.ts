import type { WebGLRenderer } from 'three';
import { UPLOADS } from './upload-sizes';

export interface Drawn {
  /** Outside the shadow pass. */
  triangles: number;
  shadowTriangles: number;
  /** Of both passes. A multi-draw is one, and a call with nothing to draw is none. */
  draws: number;
  /** How many different ones were put to use. */
  programs: number;
  /** Into buffers and textures. */
  uploadedBytes: number;
}

export const NOTHING_DRAWN: Drawn = { triangles: 0, shadowTriangles: 0, draws: 0, programs: 0, uploadedBytes: 0 };

/**
 * In every mode each call is made and counted in full. When `dry` it draws nothing, so the GPU has next to no work; in
 * a `warm-up` it draws one triangle, so the driver compiles what a whole frame needs.
 */
export type DrawMode = 'whole' | 'dry' | 'warm-up';

/** Counts at the GL calls, since `renderer.info` hides what a multi-draw or a library's own calls cost. */
export interface DrawCounter {
  readonly drawn: Drawn;
  mode: DrawMode;
  reset(): void;
}

type Call = (...args: unknown[]) => void;

/** For each call, which argument holds the number of vertices and which the number of instances. */
const SINGLE_DRAWS = { drawArrays: [2], drawElements: [1], drawArraysInstanced: [2, 3], drawElementsInstanced: [1, 4] };
/** For each call, which argument holds the list of vertex counts. The last argument is the list's length. */
const MULTI_DRAWS = { multiDrawArraysWEBGL: 3, multiDrawElementsWEBGL: 1 };

export function countDraws(renderer: WebGLRenderer): DrawCounter {
  const gl = renderer.getContext();
  const drawn = { ...NOTHING_DRAWN };
  const programs = new Set<unknown>();
  let program: unknown;
  const counter: DrawCounter = {
    drawn,
    mode: 'whole',
    reset() {
      Object.assign(drawn, NOTHING_DRAWN);
      programs.clear();
    },
  };
  let isInShadowPass = false;
  const count = (mode: unknown, vertices: number): void => {
    if (vertices > 0) drawn.draws++;
    if (vertices > 0) drawn.programs = programs.add(program).size;
    if (mode === gl.TRIANGLES) drawn[isInShadowPass ? 'shadowTriangles' : 'triangles'] += vertices / 3;
  };

  intercept(gl, 'useProgram', (args) => (program = args[0]));
  for (const [name, measure] of Object.entries(UPLOADS))
    intercept(gl, name, (args) => (drawn.uploadedBytes += measure(args)));

  const { shadowMap } = renderer;
  const renderShadows = shadowMap.render;
  shadowMap.render = (...args) => {
    isInShadowPass = true;
    renderShadows.apply(shadowMap, args);
    isInShadowPass = false;
  };

  for (const [name, [verticesAt, instancesAt]] of Object.entries(SINGLE_DRAWS)) {
    intercept(gl, name, (args) => {
      count(args[0], (args[verticesAt] as number) * (instancesAt ? (args[instancesAt] as number) : 1));
      if (counter.mode === 'whole') return;
      args[verticesAt] = Math.min(args[verticesAt] as number, counter.mode === 'dry' ? 0 : 3);
      if (instancesAt) args[instancesAt] = Math.min(args[instancesAt] as number, 1);
    });
  }

  const multiDraw = gl.getExtension('WEBGL_multi_draw');
  let zeros = new Int32Array();
  for (const [name, countsAt] of multiDraw ? Object.entries(MULTI_DRAWS) : []) {
    intercept(multiDraw!, name, (args) => {
      const [counts, first, length] = [
        args[countsAt] as Int32Array,
        args[countsAt + 1] as number,
        args.at(-1) as number,
      ];
      let vertices = 0;
      for (let draw = 0; draw < length; draw++) vertices += counts[first + draw];
      count(args[0], vertices);
      if (counter.mode === 'whole') return;
      if (zeros.length < counts.length) zeros = new Int32Array(counts.length);
      zeros[0] = counter.mode === 'dry' ? 0 : Math.min(counts[0], 3);
      args[countsAt] = zeros;
    });
  }

  // Clears and resolves are emptied too, by their mask of buffers.
  for (const name of ['clear', 'blitFramebuffer']) {
    intercept(gl, name, (args) => {
      if (counter.mode === 'dry') args[name === 'clear' ? 0 : 8] = 0;
    });
  }
  return counter;
}

function intercept(target: object, name: string, before: (args: unknown[]) => void): void {
  const calls = target as Record<string, Call>;
  const original = calls[name];
  calls[name] = (...args) => {
    before(args);
    original.apply(target, args);
  };
}
