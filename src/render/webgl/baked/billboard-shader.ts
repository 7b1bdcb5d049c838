import type { ShaderPatch } from '../shader-patch';

/** Turns a card to the eye, with the copy's own up and its scale along x and y. */
export const BILLBOARD: ShaderPatch = {
  name: 'billboard',
  vertex: {
    head: 'attribute vec2 lodCardSize;',
    chunks: {
      begin_vertex: /* glsl */ `
        vec3 lodCenter = (lodToView * vec4(position, 1.0)).xyz;
        vec3 lodToEye = isPerspectiveMatrix(projectionMatrix) ? normalize(-lodCenter) : vec3(0.0, 0.0, 1.0);
        vec3 lodRight = cross(normalize(lodToView[1].xyz), lodToEye);
        lodRight = normalize(length(lodRight) > 1e-4 ? lodRight : lodToView[0].xyz);
        vec2 lodSize = vec2(length(lodToView[0].xyz) * sign(determinant(lodFromView)), length(lodToView[1].xyz));
        vec2 lodCorner = lodSize * lodCardSize * (uv - 0.5);
        vec3 transformed = position + lodFromView * (mat2x3(lodRight, cross(lodToEye, lodRight)) * lodCorner);`,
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
