import type { WebGLRenderer } from 'three';

export interface Drawn {
  /** Outside the shadow pass. */
  triangles: number;
  shadowTriangles: number;
  /** Of both passes. A multi-draw is one, and a call with nothing to draw is none. */
  draws: number;
}

/** Counts at the GL calls, since `renderer.info` hides what a multi-draw or a library's own calls cost. */
export interface DrawCounter {
  readonly drawn: Drawn;
  /** While true, every call is still made and counted but draws nothing, so the GPU has next to no work. */
  isDry: boolean;
  reset(): void;
}

type Call = (...args: unknown[]) => void;

/** For each call, which argument holds the number of vertices and which the number of instances. */
const SINGLE_DRAWS = { drawArrays: [2], drawElements: [1], drawArraysInstanced: [2, 3], drawElementsInstanced: [1, 4] };
/** For each call, which argument holds the list of vertex counts. The last argument is the list's length. */
const MULTI_DRAWS = { multiDrawArraysWEBGL: 3, multiDrawElementsWEBGL: 1 };

export function countDraws(renderer: WebGLRenderer): DrawCounter {
  const gl = renderer.getContext();
  const drawn: Drawn = { triangles: 0, shadowTriangles: 0, draws: 0 };
  const counter: DrawCounter = {
    drawn,
    isDry: false,
    reset: () => (drawn.triangles = drawn.shadowTriangles = drawn.draws = 0),
  };
  let isInShadowPass = false;
  const count = (mode: unknown, vertices: number): void => {
    if (vertices > 0) drawn.draws++;
    if (mode === gl.TRIANGLES) drawn[isInShadowPass ? 'shadowTriangles' : 'triangles'] += vertices / 3;
  };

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
      if (counter.isDry) args[verticesAt] = 0;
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
      if (zeros.length < counts.length) zeros = new Int32Array(counts.length);
      if (counter.isDry) args[countsAt] = zeros;
    });
  }

  // Clears and resolves are emptied too, by their mask of buffers.
  for (const name of ['clear', 'blitFramebuffer']) {
    intercept(gl, name, (args) => {
      if (counter.isDry) args[name === 'clear' ? 0 : 8] = 0;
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
