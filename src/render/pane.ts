import {
  CustomBlending,
  OneFactor,
  OneMinusSrcAlphaFactor,
  SrcColorFactor,
  ZeroFactor,
  type Material,
  type MeshPhysicalMaterial,
} from 'three';
import { patchMaterial } from './shader-patch';

/**
 * For transmission, however small on screen, three draws the whole scene a second time. Small glass is a pane instead:
 * one draw filters what is behind it, and a second adds the glass's own light.
 */
export const PANE_LAYERS = ['filter', 'light'] as const;
export type PaneLayer = (typeof PANE_LAYERS)[number];

/** Glass that lets all light through is a pane up to this many pixels across, and other glass in proportion. */
const MOST_CLEAR_PX = 64;
/** A pane does not blur what is behind it. */
const MOST_FROSTED_PX = 32;
const FROSTED_ROUGHNESS = 0.2;

const HEAD = /* glsl */ `
  uniform float lodTransmission, lodUsesAlpha;
  vec3 lodShown(vec3 light) {
    #ifdef TONE_MAPPING
      light = toneMapping(light);
    #endif
    return linearToOutputTexel(vec4(light, 1.0)).rgb;
  }`;

const PASS_LIGHT = /* glsl */ `
  vec3 lodReflected = EnvironmentBRDF(
    normal, geometryViewDir, material.specularColorBlended, material.specularF90, material.roughness);
  vec3 lodPassed = lodTransmission * material.diffuseContribution * (1.0 - lodReflected);
  totalDiffuse *= 1.0 - lodTransmission;`;

/** The canvas blends after tone mapping, so the blend is fitted to what three shows over a dark and a bright backdrop. */
const FIT_BLEND = /* glsl */ `
  const vec3 lodDark = vec3(0.04), lodBright = vec3(0.5);
  vec3 lodOverDark = lodShown(outgoingLight + lodPassed * lodDark);
  vec3 lodOverBright = lodShown(outgoingLight + lodPassed * lodBright);
  vec3 lodThrough = saturate((lodOverBright - lodOverDark) / (lodShown(lodBright) - lodShown(lodDark)));
  vec3 lodCover = max(1.0 - lodThrough, 1e-3);
  float lodAlpha = mix(1.0, diffuseColor.a, lodUsesAlpha);
  gl_FragColor.rgb = max(lodOverDark - lodThrough * lodShown(lodDark), 0.0) / lodCover;`;

const LAYERS = {
  filter: {
    output: 'gl_FragColor = vec4(1.0 - lodCover * lodAlpha, 0.0);',
    settings: { blendSrc: ZeroFactor, blendDst: SrcColorFactor, depthWrite: false },
  },
  light: {
    output: 'gl_FragColor = lodAlpha * vec4(gl_FragColor.rgb * lodCover, average(lodCover));',
    settings: { blendSrc: OneFactor, blendDst: OneFactor },
  },
};

/** The error, in model units, of drawing glass of this radius as a pane; infinite for anything else. */
export function paneError(material: Material, radius: number): number {
  const glass = material as MeshPhysicalMaterial;
  if (!glass.transmission || glass.transmissionMap || glass.attenuationDistance !== Infinity) return Infinity;
  const mostPx = glass.roughness > FROSTED_ROUGHNESS ? MOST_FROSTED_PX : MOST_CLEAR_PX;
  return Math.max(glass.thickness, (2 * radius * glass.transmission) / mostPx);
}

/** Makes one of the kit's own glass materials a layer of a pane. */
export function blendAsPane(material: Material, layer: PaneLayer): Material {
  const glass = material as MeshPhysicalMaterial;
  const { output, settings } = LAYERS[layer];
  const uniforms = {
    lodTransmission: { value: glass.transmission },
    lodUsesAlpha: { value: Number(glass.transparent) },
  };
  glass.setValues({
    transmission: 0,
    transparent: true,
    forceSinglePass: true,
    blending: CustomBlending,
    blendSrcAlpha: OneFactor,
    blendDstAlpha: OneMinusSrcAlphaFactor,
    ...settings,
  });
  const chunks = {
    transmission_fragment: PASS_LIGHT,
    colorspace_fragment: FIT_BLEND,
    premultiplied_alpha_fragment: output,
  };
  return patchMaterial(glass, [{ name: `pane-${layer}`, uniforms, fragment: { head: HEAD, chunks } }]);
}
