import { ShaderChunk } from 'three';
import type { Program } from '../shader-patch';

/** Defines `lodTint`, the colour that a copy or a vertex brings. */
export const TINT = /* glsl */ `
  #if defined(USE_COLOR) || defined(USE_INSTANCING_COLOR) || defined(USE_BATCHING_COLOR)
    #define lodTint vColor.rgb
  #else
    #define lodTint vec3(1.0)
  #endif`;

/** A near light, such as a lamp, changes too fast across a triangle for its corners to tell. */
export function hasOnlyFarLights(program: Program): boolean {
  const { numPointLights, numSpotLights, numRectAreaLights, numLightProbeGrids } = program;
  return numPointLights + numSpotLights + numRectAreaLights + numLightProbeGrids === 0;
}

/**
 * Defines `lodLightCorner`, which runs three's own lighting of a standard material in the vertex stage, once
 * `vViewPosition` is set. `unshaded` stands for what a shadow map would let through.
 */
export function lightCorner({ envMapPMREM, envMapMaxLod }: Program): string {
  const lights = ShaderChunk.lights_fragment_begin
    .replaceAll('NUM_SUN_LIGHT_SHADOWS', '0')
    .replaceAll(
      'RE_Direct( directLight,',
      'direct += saturate(dot(normal, directLight.direction)) * directLight.color; $&',
    );
  return /* glsl */ `
    ${envMapPMREM ? `#define ENVMAP_TYPE_PMREM\n#define ENVMAP_MAX_LOD ${envMapMaxLod}.0` : ''}
    #define dFdx(value) (0.0 * (value))
    #define dFdy(value) (0.0 * (value))
    #define getShadow(map, size, intensity, bias, radius, point) unshaded
    ${TINT}
    #include <envmap_common_pars_fragment>
    #include <envmap_physical_pars_fragment>
    #include <lights_pars_begin>
    #include <lights_physical_pars_fragment>

    // The last is what a white, wholly matte surface would give off.
    struct LodLight { vec3 diffuse; vec3 specular; vec3 arriving; };

    LodLight lodLightCorner(vec3 diffuseColor, float roughnessFactor, float metalnessFactor, vec3 normal, float unshaded) {
      ReflectedLight reflectedLight = ReflectedLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
      vec3 nonPerturbedNormal = normal, direct = vec3(0.0);
      #include <lights_physical_fragment>
      ${lights}
      #include <lights_fragment_maps>
      #include <lights_fragment_end>
      return LodLight(
        reflectedLight.directDiffuse + reflectedLight.indirectDiffuse,
        reflectedLight.directSpecular + reflectedLight.indirectSpecular,
        (direct + irradiance) * RECIPROCAL_PI);
    }`;
}
