import { ShaderChunk } from 'three';
import { cornerAngleAt } from '../corner-light/corner-angle';
import { hasOnlyFarLights, lightCorner } from '../corner-light/light-corner';
import { litFragment } from '../corner-light/lit-fragment';
import type { CornerLight } from '../finish';
import type { Program, Stages } from '../shader-patch';
import { PROXY_READING } from './proxy-shader';
import type { Sheet } from './sheet';
import { MIX_SIDES } from './sides-shader';
import { encodeOutput } from './srgb-shader';

const VARYINGS = /* glsl */ `
  varying vec4 lodSheen;
  // The square roots of what the sides give off.
  varying vec3 lodLitAcross, lodLitUpward;`;

const VERTEX_HEAD = /* glsl */ `${VARYINGS}
  vec3 lodLightSide(vec3 rootColor, vec3 facing, float slant) {
    LodLight light = lodLightCorner(pow2(rootColor) * lodTint, lodEven.x, 0.0, slant < 0.0 ? -facing : facing, 1.0);
    return sqrt(light.diffuse + light.specular);
  }`;

const LIGHT_CORNER = /* glsl */ `
  #include <fog_vertex>
  LodLight lodLight = lodLightCorner(vec3(1.0), lodEven.x, 0.0, vNormal, 1.0);
  lodLitAcross = lodLightSide(lodSideAcross, lodAcross, lodSlant.x);
  lodLitUpward = lodLightSide(lodSideUpward, lodUpward, lodSlant.y);`;

const LIT_SIDES = '\n#define lodLitSides mat2x3(lodLitAcross, lodLitUpward)\n';

const LAMBERT = /* glsl */ `
  #undef STANDARD
  #define LAMBERT
  ${ShaderChunk.lights_lambert_pars_fragment.replace('varying vec3 vViewPosition;', '')}`;

/** Moves the lighting of a rough proxy that is not metal to its corners, as far as its maps and shadows allow. */
export function matteLight({ textures }: Sheet): CornerLight {
  const hasOneMap = textures.size === 1;
  const stagesFor = (program: Program): Stages | null => {
    if (!hasOnlyFarLights(program)) return null;
    return hasOneMap && !program.shadowMapEnabled ? lightWhole(program) : lightSheen(program);
  };
  return {
    patch: { name: 'matte', stagesFor },
    distanceFor: ({ flatEdge, source }) => flatEdge / cornerAngleAt(source.attributes.lodConstants.array[0]),
  };
}

/**
 * Such a surface mirrors little, and that changes slowly. So each corner works out how much, as a share of the light that
 * arrives, and each pixel adds that to its colour and is lit as if wholly matte.
 */
function lightSheen(program: Program): Stages {
  const measure = /* glsl */ `
    vec3 lodArriving = lodLight.arriving + 1e-4;
    lodSheen = vec4(lodLight.specular / lodArriving, average(lodLight.diffuse + 1e-4) / average(lodArriving));`;
  return {
    vertex: { head: lightCorner(program) + VERTEX_HEAD, chunks: { fog_vertex: LIGHT_CORNER + measure } },
    fragment: {
      head: VARYINGS + (program.shadowMapEnabled ? '' : LIT_SIDES),
      chunks: {
        lights_physical_pars_fragment: LAMBERT,
        lights_physical_fragment:
          'LambertMaterial material = LambertMaterial(diffuseColor.rgb * lodSheen.a + lodSheen.rgb, 0.0);',
      },
    },
  };
}

/** With no normal map, the front has one normal too, and a pixel only mixes three faces that are lit already. */
function lightWhole(program: Program): Stages {
  const measure = 'lodLit = lodLight.diffuse * lodTint; lodSheen.rgb = lodLight.specular;';
  const main = /* glsl */ `
    vec4 texel = lodRead(lodColorMap);
    gl_FragColor = vec4(lodMixSides(texel.rgb * lodLit + lodSheen.rgb, lodLitSides, texel.aa), 1.0);
    #include <tonemapping_fragment>
    ${encodeOutput(program)}`;
  const head = `uniform sampler2D lodColorMap;${VARYINGS}${LIT_SIDES}${PROXY_READING}${MIX_SIDES}`;
  return {
    vertex: {
      head: `${lightCorner(program)}${VERTEX_HEAD} varying vec3 lodLit;`,
      chunks: { fog_vertex: LIGHT_CORNER + measure },
    },
    fragment: { whole: litFragment({ head, main }) },
  };
}
