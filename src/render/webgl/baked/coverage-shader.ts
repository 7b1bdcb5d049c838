import type { ShaderPatch } from '../shader-patch';
import type { EdgeUniforms } from './soft-edges';

/**
 * Covers `diffuseColor.a` of each pixel: by multisampling down to `lodLeastShare`, and below it by a 2 x 2 pattern. Unlike
 * a fixed threshold, this keeps the coverage of leaves and wires that mipmaps have spread thin.
 */
export function coveragePatch(uniforms: EdgeUniforms): ShaderPatch {
  return {
    name: 'coverage',
    defines: ['LOD_COVERAGE'],
    uniforms,
    fragment: {
      head: /* glsl */ `
        uniform float lodLeastShare;
        float lodSteepen(float coverage, float gain) { return saturate((coverage - 0.5) * gain + 0.5); }
        // Edges are crisp where texels can be told apart, and stay shares of a pixel where they cannot.
        float lodSharpen(float coverage, float texelsPerPixel) {
          return lodSteepen(coverage, max(1.0, 1.0 / max(texelsPerPixel, 0.01)));
        }
        float lodTexelsPerPixel(sampler2D map, vec2 uv) {
          return dot(fwidth(uv), vec2(textureSize(map, 0))) / 2.0;
        }`,
      chunks: {
        alphatest_fragment: /* glsl */ `
          // In whole pixels a plain outline would fray, so there the pattern is left to gentle slopes.
          float lodSlope = fwidth(diffuseColor.a) * step(1.0, lodLeastShare);
          diffuseColor.a = lodSteepen(diffuseColor.a, 1.0 + 5.0 * lodSlope * lodSlope);
          ivec2 lodParity = ivec2(gl_FragCoord.xy) & 1;
          float lodThreshold = (float((2 * lodParity.x + 3 * lodParity.y) & 3) + 0.5) / 4.0;
          if (diffuseColor.a < lodThreshold * lodLeastShare) discard;
          // Drivers round alpha to samples each in their own way, and Mesa's llvmpipe always rounds up.
          diffuseColor.a = max(round(4.0 * diffuseColor.a) / 4.0, lodLeastShare);`,
      },
    },
  };
}
