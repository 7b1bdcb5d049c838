import { SurfaceSampler, type Hit, type Surface } from '../picture/surface-sampler';
import { dot } from '../picture/view';

/** Bounds the slant where a face is seen edge on. */
const LEAST_FACING = 0.05;

/** Reads a proxy's maps as its shader does: with model-space normals, sharper mipmaps, and relief. */
export class ProxySampler extends SurfaceSampler {
  protected override readonly mipmapBias = -0.75;
  private readonly facing = new Float64Array(3);
  private readonly painted = new Float64Array(4);

  protected override findNormal({ triangle, toEye }: Hit, { normal, alpha, sides }: Surface): void {
    const { facing, painted } = this;
    const map = this.materialOf(triangle).maps.normal;
    const texel = map && this.readMap(map);
    this.readAttribute('normal', facing);
    for (let axis = 0; axis < 3; axis++) normal[axis] = texel ? texel[axis] * 2 - 1 : facing[axis];

    const [across, upward] = sides;
    this.readAttribute('across', across.normal);
    for (let axis = 0; axis < 3; axis++) {
      const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
      upward.normal[axis] = facing[next] * across.normal[last] - facing[last] * across.normal[next];
    }
    across.share = 1 - alpha;
    upward.share = 1 - (texel?.[3] ?? alpha);
    const outward = Math.max(LEAST_FACING, dot(toEye, facing));
    for (const side of sides) {
      this.readAttribute(side === across ? 'sideAcross' : 'sideUpward', painted);
      const slant = dot(toEye, side.normal) / outward;
      side.share *= painted[3] * Math.abs(slant);
      for (let axis = 0; axis < 3; axis++) {
        side.albedo[axis] = painted[axis] ** 2;
        if (slant < 0) side.normal[axis] *= -1;
      }
    }
    const excess = Math.max(1, across.share + upward.share);
    for (const side of sides) side.share /= excess;
  }
}
