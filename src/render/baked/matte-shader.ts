import { ShaderChunk } from 'three';
import { cornerAngleAt } from '../corner-light/corner-angle';
import type { CornerLight } from '../finish';
import type { Program, Stages } from '../shader-patch';
import { hasOnlyFarLights, lightCorner } from '../corner-light/light-corner';

const VARYING = 'varying vec4 lodSheen;';

const MEASURE_SHEEN = /* glsl */ `
  #include <fog_vertex>
  LodLight lodLight = lodLightCorner(vec3(1.0), lodEven.x, 0.0, vNormal, 1.0);
  vec3 lodArriving = lodLight.arriving + 1e-4;
  lodSheen = vec4(lodLight.specular / lodArriving, average(lodLight.diffuse + 1e-4) / average(lodArriving));`;

const LAMBERT = /* glsl */ `
  #undef STANDARD
  #define LAMBERT
  ${ShaderChunk.lights_lambert_pars_fragment.replace('varying vec3 vViewPosition;', '')}`;

/**
 * A rough surface that is not metal mirrors little, and that changes slowly. So each corner of a proxy works out how much,
 * as a share of the light that arrives, and each pixel adds that to its colour and is lit as if wholly matte.
 */
export const MATTE: CornerLight = {
  patch: { name: 'matte', stagesFor },
  distanceFor: ({ flatEdge, source }) => flatEdge / cornerAngleAt(source.attributes.lodConstants.array[0]),
};

function stagesFor(program: Program): Stages | null {
  if (!hasOnlyFarLights(program)) return null;
  return {
    vertex: { head: VARYING + lightCorner(program), chunks: { fog_vertex: MEASURE_SHEEN } },
    fragment: {
      head: VARYING,
      chunks: {
        lights_physical_pars_fragment: LAMBERT,
        lights_physical_fragment:
          'LambertMaterial material = LambertMaterial(diffuseColor.rgb * lodSheen.a + lodSheen.rgb, 0.0);',
      },
    },
  };
}
