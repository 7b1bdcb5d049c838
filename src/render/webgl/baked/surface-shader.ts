import type { ShaderPatch } from '../shader-patch';
import type { Sheet } from '../../baked/sheet';
import { editChunk } from '../hooks';
import { LEAST_SMOOTH_LENGTH, SPREAD_ROUGHNESS } from '../../../levels/picture/scatter';
import { LEAST_DIRECT_SHARE } from '../../../levels/proxy/relief-normal';

const DECODE = '\nvec3 lodDecode(vec3 srgb) { return sRGBTransferEOTF(vec4(srgb, 1.0)).rgb; }';

/** Declares a sheet's layers: `lodColorMap` under `LOD_COLOR`, and so on. */
export function layersPatch({ textures }: Sheet): ShaderPatch {
  const layers = [...textures].map(([name, value]) => ({
    define: `LOD_${name.toUpperCase()}`,
    uniform: `lod${name[0].toUpperCase()}${name.slice(1)}Map`,
    value,
  }));
  return {
    name: 'layers',
    defines: layers.map(({ define }) => define),
    uniforms: Object.fromEntries(layers.map(({ uniform, value }) => [uniform, { value }])),
    fragment: { head: layers.map(({ uniform }) => `uniform sampler2D ${uniform};`).join('\n') + DECODE },
  };
}

/**
 * The matrix for normals. WebGL promises only 15 varyings, so its spare row carries a proxy's `lodEven`. No varying is
 * `flat`, as for those ANGLE on Metal rewrites the indices of each draw.
 */
const VARYING = `varying mat3x4 lodTurn;
  #define lodNormalToView mat3(lodTurn)`;

/**
 * Hands a baked surface to three's lighting. An opening must first define `lodColor`, `lodNormal` in model space,
 * `lodSurface` and `lodEmission`.
 */
export const SURFACE: ShaderPatch = {
  name: 'surface',
  vertex: {
    head: VARYING,
    chunks: {
      project_vertex: /* glsl */ `
        #include <project_vertex>
        lodTurn = mat3x4(transpose(lodFromView));
        for (int at = 0; at < 3; at++) lodTurn[at].w = lodConstants[at];`,
    },
  },
  fragment: {
    head: VARYING,
    chunks: {
      roughnessmap_fragment: 'float roughnessFactor = lodSurface.g;',
      metalnessmap_fragment: 'float metalnessFactor = lodSurface.b;',
      // The Blinn-Phong lobe that is as wide as GGX's at this roughness.
      lights_phong_fragment: /* glsl */ `
          #include <lights_phong_fragment>
          material.specularShininess = max(2.0 / pow4(max(lodSurface.g, 0.1)) - 2.0, 1e-4);`,
      normal_fragment_begin: /* glsl */ `
          vec3 normal = normalize(lodNormalToView * (lodNormal + 1e-5));
          float lodLength = min(length(lodNormal), 1.0);
          #ifdef LOD_COVERAGE
            // As scatterNormal does on the CPU.
            ivec2 lodPixel = ivec2(gl_FragCoord.xy);
            vec2 lodCorner = vec2((lodPixel ^ (lodPixel.yx >> 1)) & 1) * 2.0 - 1.0;
            float lodSpread = sqrt(max(0.0, pow2(${LEAST_SMOOTH_LENGTH}) - pow2(lodLength)) / 3.0);
            normal = normalize(normal * lodLength + lodSpread * vec3(lodCorner, lodCorner.x * lodCorner.y));
            lodSurface.g = min(1.0, lodSurface.g + ${SPREAD_ROUGHNESS.toFixed(1)} * lodSpread);
            #ifdef STANDARD
              roughnessFactor = lodSurface.g;
            #endif
          #else
            // On a solid face that pattern would show. A short normal takes less direct light, and as much of the rest.
            float lodDirectShare = mix(max(lodLength, ${LEAST_DIRECT_SHARE}), 1.0, lodSurface.b);
            diffuseColor.rgb *= lodDirectShare;
            lodSurface.r /= lodDirectShare;
          #endif
          // three roughens a surface by how fast it curves across the screen. The source's share is baked in.
          #ifdef FLAT_SHADED
            vec3 nonPerturbedNormal = vec3(0.0, 0.0, 1.0);
          #else
            vec3 nonPerturbedNormal = normalize(lodNormalToView * lodFacing);
          #endif`,
      emissivemap_fragment: 'totalEmissiveRadiance += lodEmission;',
      aomap_fragment: editChunk('aomap_fragment', 'lodSurface.r - 1.0 )').replace('#ifdef USE_AOMAP', '#if 1'),
    },
  },
};
