import { CustomBlending, MaxEquation, OneFactor, ZeroFactor, type IUniform, type Material } from 'three';
import type { ShaderPatch } from './shader-patch';

/**
 * Covers `diffuseColor.a` of each pixel: by multisampling where `smoothEdges` is set, else by a 2 x 2 pattern. Unlike
 * a fixed threshold, either keeps the coverage of leaves and wires that mipmaps have spread thin.
 */
export function coveragePatch(smoothEdges: IUniform<boolean>): ShaderPatch {
  return {
    name: 'coverage',
    uniforms: { lodSmoothEdges: smoothEdges },
    fragment: {
      head: /* glsl */ `
        uniform bool lodSmoothEdges;
        // Edges are crisp where texels can be told apart, and stay shares of a pixel where they cannot.
        float lodSharpen(float coverage, float texelsPerPixel) {
          return saturate((coverage - 0.5) * max(1.0, 1.25 / max(texelsPerPixel, 0.01)) + 0.5);
        }
        float lodTexelsPerPixel(sampler2D map, vec2 uv) {
          return dot(fwidth(uv), vec2(textureSize(map, 0))) / 2.0;
        }`,
      chunks: {
        alphatest_fragment: /* glsl */ `
          ivec2 lodParity = ivec2(gl_FragCoord.xy) & 1;
          int lodRank = lodSmoothEdges ? 0 : (2 * lodParity.x + 3 * lodParity.y) & 3;
          if (diffuseColor.a < 0.125 + 0.25 * float(lodRank)) discard;
          if (!lodSmoothEdges) diffuseColor.a = 1.0;`,
      },
    },
  };
}

/**
 * Sets a material up for `coveragePatch`, and returns its switch. Alpha to coverage writes its alpha to the picture
 * too, which would let the page shine through every edge, so it serves only where the picture is opaque already.
 */
export function smoothEdgesOf(material: Material): IUniform<boolean> {
  const smoothEdges = { value: false };
  material.setValues({
    alphaToCoverage: true,
    blending: CustomBlending,
    blendSrc: OneFactor,
    blendDst: ZeroFactor,
    blendEquationAlpha: MaxEquation,
  });
  let canvasIsMultisampled: boolean | undefined;
  material.onBeforeRender = (renderer, scene) => {
    canvasIsMultisampled ??= renderer.getContextAttributes()?.antialias;
    const target = renderer.getRenderTarget();
    const isMultisampled = target ? target.samples > 0 : canvasIsMultisampled === true;
    smoothEdges.value = isMultisampled && (Boolean(scene.background) || renderer.getClearAlpha() === 1);
  };
  return smoothEdges;
}
