import type { ShaderPatch } from './shader-patch';

/** Turns a unit square to the eye, with the copy's own up and its scale along x and y. */
export const BILLBOARD: ShaderPatch = {
  name: 'billboard',
  vertex: {
    chunks: {
      begin_vertex: /* glsl */ `
        vec3 lodToEye = isPerspectiveMatrix(projectionMatrix) ? normalize(-lodToView[3].xyz) : vec3(0.0, 0.0, 1.0);
        vec3 lodRight = cross(normalize(lodToView[1].xyz), lodToEye);
        lodRight = normalize(length(lodRight) > 1e-4 ? lodRight : lodToView[0].xyz);
        vec2 lodSize = vec2(length(lodToView[0].xyz) * sign(determinant(lodFromView)), length(lodToView[1].xyz));
        vec3 transformed = lodFromView * (mat2x3(lodRight, cross(lodToEye, lodRight)) * (lodSize * (uv - 0.5)));`,
    },
  },
  fragment: {
    chunks: {
      map_fragment: /* glsl */ `
        #include <map_fragment>
        diffuseColor.a = lodSharpen(diffuseColor.a, lodTexelsPerPixel(map, vMapUv));`,
    },
  },
};
