import { SRGBColorSpace } from 'three';
import type { Program, ShaderPatch } from '../shader-patch';

/** Within a tenth of a level of sRGB's curve. A software renderer takes roots much faster than powers. */
const ENCODE = /* glsl */ `
  vec3 lodLinear = saturate(gl_FragColor.rgb);
  vec3 lodRoot = sqrt(max(lodLinear, 0.0031308));
  gl_FragColor.rgb = min(12.92 * lodLinear, lodRoot * (0.83407 - 0.0555 * lodRoot) + 0.29791 * sqrt(lodRoot) - 0.07687);`;

export const QUICK_SRGB: ShaderPatch = {
  name: 'quick-srgb',
  stagesFor: (program) => ({ fragment: { chunks: { colorspace_fragment: encodeOutput(program) } } }),
};

export function encodeOutput({ outputColorSpace }: Program): string {
  return outputColorSpace === SRGBColorSpace ? ENCODE : '\n#include <colorspace_fragment>';
}
