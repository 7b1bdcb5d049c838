import { FIRST_GUESS } from '../../../levels/impostor/view-grid';
import { IMPOSTOR_VARYINGS } from './impostor-vertex';
import type { StagePatch } from '../shader-patch';
import { editChunk } from '../hooks';

/**
 * The eye and the light find the surface in different views, which disagree by a few texels. Each moves it by so many
 * texels, the light away from itself and the eye along the normal, so that it does not shade itself.
 */
const CASTER_BIAS_TEXELS = '2.0';
const RECEIVER_BIAS_TEXELS = '1.0';

/** Finds the surface along the pixel's ray in up to three views, as `pictureImpostor` does on the CPU. */
const BLEND_VIEWS = /* glsl */ `
  struct LodSeen { vec4 color; vec3 normal; vec3 surface; vec3 emission; float along; };

  void lodReadView(vec4 view, vec2 middle, vec3 ray, float mipmap, vec2 reach, vec2 texel, inout LodSeen seen) {
    if (view.w == 0.0) return;
    vec3 right = lodRightOf(view.xyz);
    mat3 frame = mat3(right, cross(view.xyz, right), view.xyz);
    vec3 start = lodCardPoint * frame;
    vec3 way = ray * frame;
    vec2 depthToAlong = vec2(2.0 * lodCell.z, -lodCell.z - start.z) / way.z;
    #define lodRead(map) textureLod(map, (middle + clamp(start.xy + along * way.xy, -reach, reach)) * texel, mipmap)

    float along = ${FIRST_GUESS} * lodCell.z;
    along = lodRead(lodNormalMap).a * depthToAlong.x + depthToAlong.y;
    vec4 normal = lodRead(lodNormalMap);
    along = normal.a * depthToAlong.x + depthToAlong.y;
    vec4 color = lodRead(lodColorMap);
    #if defined(LOD_SURFACE) && defined(LOD_CASTER)
      vec4 surface = lodRead(lodSurfaceMap);
      // A view that shows nothing is all zeros.
      if (surface.r > 0.0) color.a += 1.0 - surface.a;
    #endif
    float weight = view.w * color.a;
    seen.color += weight * vec4(color.rgb, 1.0);
    seen.normal += weight * normal.xyz;
    seen.along += weight * along;
    #if defined(LOD_SURFACE) && !defined(LOD_CASTER)
      seen.surface += weight * lodRead(lodSurfaceMap).rgb;
    #endif
    #if defined(LOD_EMISSIVE) && !defined(LOD_CASTER)
      seen.emission += weight * lodRead(lodEmissiveMap).rgb;
    #endif
  }`;

const FIND_SURFACE = /* glsl */ `
  vec3 lodAcross = dFdx(lodCardPoint), lodUpward = dFdy(lodCardPoint);
  float lodFootprint = sqrt((dot(lodAcross, lodAcross) + dot(lodUpward, lodUpward)) / 2.0);
  float lodMipmap = clamp(floor(log2(lodFootprint)), 0.0, lodCell.w);
  float lodTexelWidth = exp2(lodMipmap);
  vec2 lodCellReach = lodCell.xy - lodTexelWidth / 2.0;
  vec2 lodTexel = 1.0 / vec2(textureSize(lodColorMap, 0));
  vec3 lodRay = lodEye.xyz - lodCardPoint * lodEye.w;
  LodSeen lodSeen = LodSeen(vec4(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
  lodReadView(lodViewA, lodMiddlesAB.xy, lodRay, lodMipmap, lodCellReach, lodTexel, lodSeen);
  lodReadView(lodViewB, lodMiddlesAB.zw, lodRay, lodMipmap, lodCellReach, lodTexel, lodSeen);
  lodReadView(lodViewC, lodMiddleC, lodRay, lodMipmap, lodCellReach, lodTexel, lodSeen);

  float lodToMean = 1.0 / max(lodSeen.color.a, 1e-4);
  vec4 lodColor = vec4(lodDecode(lodSeen.color.rgb * lodToMean), lodSharpen(lodSeen.color.a, lodFootprint));
  vec3 lodNormal = lodSeen.normal * lodToMean * 2.0 - 1.0;
  vec3 lodEmission = lodDecode(lodSeen.emission * lodToMean) * lodEven.z;
  #ifdef LOD_SURFACE
    vec3 lodSurface = lodSeen.surface * lodToMean;
  #else
    vec3 lodSurface = vec3(1.0, lodEven.xy);
  #endif
  float lodAlong = lodSeen.along * lodToMean;
  #ifdef LOD_CASTER
    lodAlong -= ${CASTER_BIAS_TEXELS} * lodTexelWidth;
  #endif
  vec3 lodRayInView = lodEye.w > 0.0 ? -lodCardInView * lodEye.w : vec3(0.0, 0.0, lodEven.w);
  vec4 mvPosition = vec4(lodCardInView + lodAlong * lodRayInView, 1.0);`;

/** These locals hide three's varyings of the same names, so that its code works on the surface, not on the card. */
const STAND_ON_SURFACE = /* glsl */ `
  vec3 vViewPosition = -mvPosition.xyz;
  vec3 vClipPosition = vViewPosition;
  float vFogDepth = vViewPosition.z;
  vec3 vWorldPosition = ((mvPosition - viewMatrix[3]) * viewMatrix).xyz;
  vec4 lodClip = projectionMatrix * mvPosition;
  vec2 vHighPrecisionZW = lodClip.zw;
  #ifdef USE_REVERSED_DEPTH_BUFFER
    float lodDepth = lodClip.z / lodClip.w;
  #else
    float lodDepth = 0.5 * lodClip.z / lodClip.w + 0.5;
  #endif
  #if defined(USE_LOGARITHMIC_DEPTH_BUFFER) && !defined(DISTANCE)
    if (lodEye.w > 0.0) lodDepth = log2(1.0 + lodClip.w) * logDepthBufFC * 0.5;
  #endif
  gl_FragDepth = lodDepth;`;

const SHADOW_MATRICES = /* glsl */ `
  #if NUM_SPOT_LIGHT_COORDS > 0
    uniform mat4 spotLightMatrix[NUM_SPOT_LIGHT_COORDS];
  #endif
  #if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0
    uniform mat4 directionalShadowMatrix[NUM_DIR_LIGHT_SHADOWS];
  #endif
  #if defined(USE_SHADOWMAP) && NUM_POINT_LIGHT_SHADOWS > 0
    uniform mat4 pointShadowMatrix[NUM_POINT_LIGHT_SHADOWS];
  #endif`;

/** three's vertex code for shadows, run for each pixel. */
const SHADOW_COORDINATES = /* glsl */ `
  #define HAS_NORMAL
  vec3 transformedNormal = normal;
  vec3 lodLift = mat3(transpose(viewMatrix)) * normal * (${RECEIVER_BIAS_TEXELS} * lodTexelWidth * lodEven.w);
  vec4 worldPosition = vec4(vWorldPosition + lodLift, 1.0);
  #include <shadowmap_vertex>`;

export const IMPOSTOR_FRAGMENT: StagePatch = {
  head: `uniform mat4 projectionMatrix;${IMPOSTOR_VARYINGS}${BLEND_VIEWS}`,
  opening: FIND_SURFACE + STAND_ON_SURFACE,
  chunks: {
    // Its varyings become globals, which `SHADOW_COORDINATES` sets.
    shadowmap_pars_fragment: editChunk('shadowmap_pars_fragment', '') + SHADOW_MATRICES,
    map_fragment: 'diffuseColor *= lodColor;',
    logdepthbuf_fragment: '',
    normal_fragment_maps: SHADOW_COORDINATES,
  },
};
