import {
  ACESFilmicToneMapping,
  AgXToneMapping,
  CineonToneMapping,
  LinearSRGBColorSpace,
  LinearToneMapping,
  NeutralToneMapping,
  NoToneMapping,
  ReinhardToneMapping,
  SRGBColorSpace,
} from 'three';
import type { Program, ShaderPatch, Stages } from '../shader-patch';
import { hasOnlyFarLights, lightCorner } from './light-corner';
import { litFragment } from './lit-fragment';

const TONE_MAPPINGS: Partial<Record<number, string>> = {
  [NoToneMapping]: '',
  [LinearToneMapping]: 'LinearToneMapping',
  [ReinhardToneMapping]: 'ReinhardToneMapping',
  [CineonToneMapping]: 'CineonToneMapping',
  [ACESFilmicToneMapping]: 'ACESFilmicToneMapping',
  [AgXToneMapping]: 'AgXToneMapping',
  [NeutralToneMapping]: 'NeutralToneMapping',
};
const ENCODINGS: Partial<Record<string, string>> = { [SRGBColorSpace]: 'sRGBTransferOETF', [LinearSRGBColorSpace]: '' };

const VERTEX_HEAD = /* glsl */ `
  uniform vec3 diffuse, emissive;
  uniform float roughness, metalness;
  varying vec3 lodLit, lodShaded;
  #include <tonemapping_pars_fragment>
  #include <colorspace_pars_fragment>

  vec3 lodGiveOff(float unshaded) {
    vec3 albedo = diffuse * lodTint, emission = emissive, facing = vNormal;
    #ifdef LOD_PALETTE
      if (lodGlow.a > 0.5) emission = lodGlow.rgb;
    #endif
    #ifdef DOUBLE_SIDED
      if (dot(facing, isOrthographic ? vec3(0.0, 0.0, 1.0) : vViewPosition) < 0.0) facing = -facing;
    #endif
    LodLight light = lodLightCorner(albedo, roughness, metalness, facing, unshaded);
    return light.diffuse + light.specular + emission;
  }`;

const FINISHED = { head: '', main: 'gl_FragColor = vec4(lodLit, 1.0);' };

/** Light mixes before tone mapping, so under a shadow map that is left to the pixels. */
const SHADOWED = {
  head: /* glsl */ `
    varying vec3 lodShaded;
    uniform bool receiveShadow;
    #include <shadowmap_pars_fragment>
    #include <shadowmask_pars_fragment>`,
  main: /* glsl */ `
    gl_FragColor = vec4(mix(lodShaded, lodLit, getShadowMask()), 1.0);
    #include <tonemapping_fragment>
    #include <colorspace_fragment>`,
};

/** Works out the colours of flat faces at their corners. A program that this would not match is left as it is. */
export const FLAT_FACES: ShaderPatch = { name: 'flat-faces', stagesFor };

function stagesFor(program: Program): Stages | null {
  const { shadowMapEnabled, numDirLightShadows, numSunLightShadows } = program;
  const toneMap = TONE_MAPPINGS[program.toneMapping];
  const encode = ENCODINGS[program.outputColorSpace];
  const hasOtherShadows = shadowMapEnabled && (numDirLightShadows > 1 || numSunLightShadows > 0);
  if (toneMap === undefined || encode === undefined || hasOtherShadows || !hasOnlyFarLights(program)) return null;
  const light = shadowMapEnabled
    ? 'lodLit = lodGiveOff(1.0); lodShaded = lodGiveOff(0.0);'
    : `lodLit = ${encode}(vec4(${toneMap}(lodGiveOff(1.0)), 1.0)).rgb;`;
  return {
    vertex: { head: lightCorner(program) + VERTEX_HEAD, chunks: { fog_vertex: `#include <fog_vertex>\n${light}` } },
    fragment: { whole: litFragment(shadowMapEnabled ? SHADOWED : FINISHED) },
  };
}
