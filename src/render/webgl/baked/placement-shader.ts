import type { ShaderPatch } from '../shader-patch';

/** Gives the vertex stage, in `begin_vertex`, one copy's `lodToView` matrix and the inverse of its linear part. */
export const PLACEMENT: ShaderPatch = {
  name: 'placement',
  vertex: {
    chunks: {
      begin_vertex: /* glsl */ `
        mat4 lodToView = modelViewMatrix;
        #ifdef USE_INSTANCING
          lodToView *= instanceMatrix;
        #endif
        #ifdef USE_BATCHING
          lodToView *= batchingMatrix;
        #endif
        mat3 lodFromView = inverse(mat3(lodToView));
        #include <begin_vertex>`,
    },
  },
};
