import { TINT } from '../corner-light/light-corner';
import type { ShaderPatch } from '../shader-patch';

/** Defines `lodMixSides`. `sides` holds the square roots of what they give off, and `alphas` are those of the maps. */
export const MIX_SIDES = /* glsl */ `
  vec3 lodMixSides(vec3 front, mat2x3 sides, vec2 alphas) {
    // The sides cover more of a texel the greater the slant.
    vec2 shares = (1.0 - alphas) * abs(lodSlant);
    shares /= max(1.0, shares.x + shares.y);
    return pow2((1.0 - shares.x - shares.y) * sqrt(max(front, 0.0)) + sides * shares);
  }`;

const HEAD = /* glsl */ `${TINT}${MIX_SIDES}
  // For the side that shows across the chart, and the one that shows up it: its normal, and the direct light on it.
  mat2x3 lodSideNormals, lodSideLights = mat2x3(0.0);

  void lodNoteLight(IncidentLight light) {
    lodSideLights += outerProduct(light.color, max(light.direction * lodSideNormals, 0.0));
  }

  vec3 lodSkyLight(vec3 normal) {
    vec3 light = ambientLightColor;
    #pragma unroll_loop_start
    for ( int i = 0; i < NUM_HEMI_LIGHTS; i ++ ) {
      light += getHemisphereLightIrradiance( hemisphereLights[ i ], normal );
    }
    #pragma unroll_loop_end
    return light;
  }

  #ifdef USE_ENVMAP
    #define lodEnvironmentLight getIBLIrradiance
  #else
    #define lodEnvironmentLight(normal) vec3(0.0)
  #endif

  // The square root of what a matte side gives off. Metal shows only the environment.
  vec3 lodLightSide(vec3 albedo, vec3 normal, vec3 light, float metalness) {
    return sqrt(((light + lodSkyLight(normal)) * (1.0 - metalness) + lodEnvironmentLight(normal)) * BRDF_Lambert(albedo));
  }`;

const NOTE_OTHER_LIGHTS = /* glsl */ `
  #if NUM_RECT_AREA_LIGHTS > 0 && defined(RE_Direct_RectArea)
    PhysicalMaterial lodWhite = material;
    lodWhite.diffuseContribution = vec3(PI);
    for (int side = 0; side < 2; side++) {
      ReflectedLight lit = ReflectedLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
      for (int at = 0; at < NUM_RECT_AREA_LIGHTS; at++)
        RE_Direct_RectArea(rectAreaLights[at], geometryPosition, lodSideNormals[side], geometryViewDir, vec3(0.0), lodWhite, lit);
      lodSideLights[side] += lit.directDiffuse;
    }
  #endif
  #if NUM_LIGHT_PROBE_GRIDS > 0
    // What the probes give the front stands for what they give the sides.
    lodSideLights += outerProduct(max(irradiance - lodSkyLight(normal) - lodEnvironmentLight(normal), 0.0), vec2(1.0));
  #endif`;

const MIX_FACES = /* glsl */ `
  // Unless the corners have lit them.
  #ifndef lodLitSides
    ${NOTE_OTHER_LIGHTS}
    mat2x3 lodLitSides = mat2x3(
      lodLightSide(pow2(lodSideAcross) * lodTint, lodSideNormals[0], lodSideLights[0], lodSurface.b),
      lodLightSide(pow2(lodSideUpward) * lodTint, lodSideNormals[1], lodSideLights[1], lodSurface.b));
  #endif
  outgoingLight = lodMixSides(outgoingLight, lodLitSides, vec2(lodColorTexel.a, lodNormalTexel.a));
  #include <opaque_fragment>`;

/**
 * Lights the sides of a proxy's recesses apart from its front, and mixes them much as a multisampled canvas would. One
 * mean normal would make a shaded wall with sunlit sills too bright.
 */
export const SIDES: ShaderPatch = {
  name: 'sides',
  defines: ['LOD_SIDES'],
  fragment: {
    head: HEAD,
    chunks: {
      normal_fragment_maps: /* glsl */ `
        lodSideNormals = mat2x3(lodSlant.x < 0.0 ? -lodAcross : lodAcross, lodSlant.y < 0.0 ? -lodUpward : lodUpward);`,
      opaque_fragment: MIX_FACES,
    },
  },
};
