import { FAINT_WEIGHT } from '../../../levels/impostor/view-grid';
import type { StagePatch } from '../shader-patch';

/** Lengths are in texels of the bake. They are packed tight, as WebGL promises only 15 vectors. */
export const IMPOSTOR_VARYINGS = /* glsl */ `
  // On the card: in model space from the centre, and in view space.
  varying vec3 lodCardPoint;
  varying vec3 lodCardInView;
  // Towards the eye, and 1 over its distance, which is 0 for parallel rays.
  varying vec4 lodEye;
  // Three views: the direction towards each one's eye with its weight, and the middle of its cell.
  varying vec4 lodViewA, lodViewB, lodViewC;
  varying vec4 lodMiddlesAB;
  varying vec2 lodMiddleC;
  // Half a cell's width and height, the radius, and the coarsest mipmap.
  varying vec4 lodCell;
  // Roughness, metalness, the scale of emission, and a texel's length in view space.
  varying vec4 lodEven;

  vec3 lodRightOf(vec3 toEye) { return vec3(toEye.z, 0.0, -toEye.x) * inversesqrt(dot(toEye.xz, toEye.xz)); }`;

/** Fits a card round the model as this eye sees it, and picks the views as `viewsAround` does on the CPU. */
export const IMPOSTOR_VERTEX: StagePatch = {
  head: /* glsl */ `${IMPOSTOR_VARYINGS}
    // 2 over the viewport's height, or 0 where that is not known.
    uniform float lodPixelHeight;
    attribute vec4 lodExtent, lodGrid, lodSlot, lodConstants;
    #define lodRadius lodGrid.x
    #define lodTexelSize lodGrid.y
    #define lodViews lodGrid.z
    #define lodIsHemisphere (mod(lodGrid.w, 2.0) > 0.5)
    #define lodIsBlankBelow (lodGrid.w > 1.5)

    vec2 lodFold(vec2 point) { return (1.0 - abs(point.yx)) * (step(0.0, point) * 2.0 - 1.0); }

    // Straight up and down, the frame is the one that the poles were baked with.
    vec3 lodOffPole(vec3 toEye) { return dot(toEye.xz, toEye.xz) > 1e-10 ? toEye : vec3(0.0, toEye.y, 1e-5); }

    vec3 lodDirectionOf(vec2 cell) {
      vec2 point = (2.0 * cell - (lodViews - 1.0)) / (lodViews - 1.0);
      if (lodIsHemisphere) point = vec2(point.x + point.y, point.x - point.y) / 2.0;
      float y = 1.0 - abs(point.x) - abs(point.y);
      if (y < 0.0) point = lodFold(point);
      return lodOffPole(normalize(vec3(point.x, y, point.y)));
    }

    void lodPickViews(vec3 toEye) {
      vec2 point = toEye.xz / (abs(toEye.x) + abs(toEye.z) + (lodIsHemisphere ? max(toEye.y, 1e-6) : abs(toEye.y)));
      if (lodIsHemisphere) point = vec2(point.x + point.y, point.x - point.y);
      else if (toEye.y < 0.0) point = lodFold(point);
      vec2 grid = (point + 1.0) / 2.0 * (lodViews - 1.0);
      vec2 a = clamp(floor(grid), 0.0, lodViews - 2.0);
      vec2 quadrant = a + 1.0 - lodViews / 2.0;
      vec2 diagonal = vec2(quadrant.x * quadrant.y > 0.0 ? -1.0 : 1.0, 1.0);
      if (diagonal.x < 0.0) a.x += 1.0;
      vec2 part = abs(grid - a);
      vec2 b = a + (part.x > part.y ? vec2(diagonal.x, 0.0) : vec2(0.0, 1.0));
      vec2 c = a + diagonal;
      vec3 weights = vec3(1.0 - max(part.x, part.y), part.x - part.y, min(part.x, part.y));
      weights = max(weights * weights - ${FAINT_WEIGHT}, 0.0);
      weights /= weights.x + weights.y + weights.z;
      lodViewA = vec4(lodDirectionOf(a), weights.x);
      lodViewB = vec4(lodDirectionOf(b), weights.y);
      lodViewC = vec4(lodDirectionOf(c), weights.z);
      lodMiddlesAB = lodSlot.xyxy + (vec4(a, b) + 0.5) * lodSlot.zwzw;
      lodMiddleC = lodSlot.xy + (c + 0.5) * lodSlot.zw;
    }

    // How far the model reaches along a direction: the least of its sphere, box and cylinder.
    float lodReach(vec3 way) {
      float level = min(dot(abs(way.xz), lodExtent.xz), length(way.xz) * lodExtent.w);
      return min(lodRadius, level + abs(way.y) * lodExtent.y);
    }`,
  chunks: {
    // These are worked out for each pixel.
    defaultnormal_vertex: '',
    shadowmap_vertex: '',
    envmap_vertex: '',
    begin_vertex: /* glsl */ `
      bool lodInPerspective = isPerspectiveMatrix(projectionMatrix);
      vec3 lodToEye = lodFromView * (lodInPerspective ? -(lodToView * vec4(position, 1.0)).xyz : vec3(0.0, 0.0, 1.0));
      float lodNearness = lodInPerspective ? 1.0 / length(lodToEye) : 0.0;
      lodToEye = lodOffPole(normalize(lodToEye));

      // Filtering spreads the outline by a texel, or by a pixel in the mipmaps, but not past the cell.
      float lodTexelInView = length(mat3(lodToView) * lodToEye) * lodTexelSize;
      float lodPixelInView = lodPixelHeight / abs(projectionMatrix[1][1]);
      if (lodInPerspective) lodPixelInView *= lodTexelInView / (lodNearness * lodTexelSize);
      lodPickViews(lodToEye);
      float lodSpread = max(1.0, lodPixelInView / lodTexelInView) * lodTexelSize;
      // The card grows as much as perspective enlarges the model's front.
      vec3 lodRight = lodRightOf(lodToEye);
      mat2x3 lodCard = mat2x3(lodRight, cross(lodToEye, lodRight));
      vec2 lodReaches = vec2(lodReach(lodCard[0]), lodReach(lodCard[1]));
      lodReaches = min(lodReaches + lodSpread, lodSlot.zw / 2.0 * lodTexelSize);
      vec3 lodOffset = lodCard * (lodReaches * (2.0 * uv - 1.0));
      lodOffset /= max(1.0 - lodReach(lodToEye) * lodNearness, 0.25);
      if (lodIsBlankBelow && lodToEye.y < 0.0) lodOffset = vec3(0.0);
      vec3 transformed = position + lodOffset;

      lodCardPoint = lodOffset / lodTexelSize;
      lodCardInView = (lodToView * vec4(transformed, 1.0)).xyz;
      lodEye = vec4(lodToEye, lodNearness * lodTexelSize);
      lodCell = vec4(lodSlot.zw / 2.0, lodRadius / lodTexelSize, lodConstants.w);
      lodEven = vec4(lodConstants.xyz, lodTexelInView);`,
  },
};
