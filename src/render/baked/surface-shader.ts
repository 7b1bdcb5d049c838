import { ShaderChunk } from 'three';
import type { ShaderPatch } from '../shader-patch';
import type { Sheet } from './sheet';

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
    fragment: { head: layers.map(({ uniform }) => `uniform sampler2D ${uniform};`).join('\n') },
  };
}

/**
 * Lights a baked surface with three's own code. An opening must first define `lodColor`, `lodNormal` in model space,
 * `lodSurface` and `lodEmission`.
 */
export function surfacePatch(): ShaderPatch {
  const varying = 'flat varying mat3 lodNormalToView;';
  return {
    name: 'surface',
    vertex: {
      head: varying,
      chunks: { project_vertex: '#include <project_vertex>\nlodNormalToView = transpose(lodFromView);' },
    },
    fragment: {
      head: varying,
      chunks: {
        roughnessmap_fragment: 'float roughnessFactor = lodSurface.g;',
        metalnessmap_fragment: 'float metalnessFactor = lodSurface.b;',
        // The Blinn-Phong lobe that is as wide as GGX's at this roughness.
        lights_phong_fragment: /* glsl */ `
          #include <lights_phong_fragment>
          material.specularShininess = max(2.0 / pow4(max(lodSurface.g, 0.1)) - 2.0, 1e-4);`,
        // A mean normal is short by the share of the surface that faces every way.
        normal_fragment_begin: /* glsl */ `
          float lodAgreement = min(length(lodNormal), 1.0);
          vec3 normal = normalize(lodNormalToView * (lodNormal + 1e-5));
          // three roughens a surface by how fast it curves across the screen. Only a proxy has a shell to tell by.
          #ifdef FLAT_SHADED
            vec3 nonPerturbedNormal = normal;
          #else
            vec3 nonPerturbedNormal = normalize(vNormal);
          #endif`,
        emissivemap_fragment: 'totalEmissiveRadiance += lodEmission;',
        lights_fragment_begin: /* glsl */ `
          vec3 lodArrivingLight = vec3(0.0);
          ${ShaderChunk.lights_fragment_begin
            .replaceAll(
              'RE_Direct( directLight,',
              'lodArrivingLight += directLight.color; directLight.color *= lodAgreement; $&',
            )
            .replace('hemisphereLights[ i ], geometryNormal', '$& * lodAgreement')}
          reflectedLight.directDiffuse += 0.25 * (1.0 - lodAgreement) * lodArrivingLight * BRDF_Lambert(diffuseColor.rgb);`,
        aomap_fragment: ShaderChunk.aomap_fragment
          .replace('USE_AOMAP', 'LOD_SURFACE')
          .replace(/(float ambientOcclusion =).*;/, '$1 lodSurface.r;'),
      },
    },
  };
}
