import { SurfaceSampler, type Hit, type Surface } from '../picture/surface-sampler';
import { dot } from '../picture/view';

/** Bounds the slant where a face is seen edge on. */
const LEAST_FACING = 0.05;
const SHARE = 3;

/** Reads a proxy's maps as its shader does: with model-space normals, sharper mipmaps, and relief. */
export class ProxySampler extends SurfaceSampler {
  protected override readonly mipmapBias = -0.75;
  private readonly facing = new Float64Array(3);
  /** Across the chart and up it: the normal of the side that shows, then the square root of its colour and its share. */
  private readonly sides = [0, 1].map(() => ({ normal: new Float64Array(3), paint: new Float64Array(4) }));

  protected override findNormal({ triangle, toEye }: Hit, surface: Surface): void {
    const { facing, sides } = this;
    const map = this.materialOf(triangle).maps.normal;
    const texel = map && this.readMap(map);
    this.readAttribute('normal', facing);
    for (let axis = 0; axis < 3; axis++) surface.normal[axis] = texel ? texel[axis] * 2 - 1 : facing[axis];

    const [across, upward] = sides;
    this.readAttribute('across', across.normal);
    for (let axis = 0; axis < 3; axis++) {
      const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
      upward.normal[axis] = facing[next] * across.normal[last] - facing[last] * across.normal[next];
    }
    this.readAttribute('sideAcross', across.paint);
    this.readAttribute('sideUpward', upward.paint);
    across.paint[SHARE] *= 1 - surface.alpha;
    upward.paint[SHARE] *= 1 - (texel?.[3] ?? surface.alpha);
    const outward = Math.max(LEAST_FACING, dot(toEye, facing));
    for (const { normal, paint } of sides) {
      const slant = dot(toEye, normal) / outward;
      paint[SHARE] *= Math.abs(slant);
      if (slant < 0) for (let axis = 0; axis < 3; axis++) normal[axis] *= -1;
    }
    if (across.paint[SHARE] + upward.paint[SHARE] > 0) this.mixSides(surface);
  }

  /** Colours mix by their square roots, much as a multisampled canvas mixes them, and turn the normal as they add. */
  private mixSides({ albedo, normal }: Surface): void {
    const { sides } = this;
    const sidesShare = sides[0].paint[SHARE] + sides[1].paint[SHARE];
    const excess = Math.max(1, sidesShare);
    for (let axis = 0; axis < 3; axis++) albedo[axis] = Math.sqrt(albedo[axis]) * (1 - sidesShare / excess);
    let weights = albedo[0] + albedo[1] + albedo[2];
    for (const side of sides) {
      const share = side.paint[SHARE] / excess;
      const weight = share * (side.paint[0] + side.paint[1] + side.paint[2] + 1e-3);
      weights += weight;
      for (let axis = 0; axis < 3 && weight > 0; axis++) {
        albedo[axis] += share * side.paint[axis];
        normal[axis] += (weight / weights) * (side.normal[axis] - normal[axis]);
      }
    }
    for (let axis = 0; axis < 3; axis++) albedo[axis] **= 2;
  }
}
