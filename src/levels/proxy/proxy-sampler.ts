import { SurfaceSampler, type Hit, type Surface } from '../picture/surface-sampler';
import { dot } from '../picture/view';

/** Bounds the slant where a face is seen edge on. */
const LEAST_FACING = 0.05;

/** Reads a proxy's maps as its shader does: with model-space normals, sharper mipmaps, and relief. */
export class ProxySampler extends SurfaceSampler {
  protected override readonly mipmapBias = -0.75;
  private readonly facing = new Float64Array(3);
  private readonly across = new Float64Array(3);
  private readonly upward = new Float64Array(3);
  private readonly relief = new Float64Array(4);

  protected override findNormal(hit: Hit, surface: Surface): void {
    const texel = this.readMap(this.materialOf(hit.triangle).maps.normal!);
    for (let axis = 0; axis < 3; axis++) surface.normal[axis] = texel[axis] * 2 - 1;
    this.readAttribute('relief', this.relief);
    if (this.relief[3] > 0) this.showSides(hit, surface, 1 - surface.alpha, 1 - texel[3]);
  }

  private showSides({ toEye }: Hit, { albedo, normal }: Surface, acrossShare: number, upwardShare: number): void {
    const { facing, across, upward, relief } = this;
    this.readAttribute('normal', facing);
    this.readAttribute('across', across);
    for (let axis = 0; axis < 3; axis++)
      upward[axis] = facing[(axis + 1) % 3] * across[(axis + 2) % 3] - facing[(axis + 2) % 3] * across[(axis + 1) % 3];
    const gain = relief[3] / Math.max(LEAST_FACING, dot(toEye, facing));
    const x = gain * acrossShare * dot(toEye, across);
    const y = gain * upwardShare * dot(toEye, upward);
    const scale = 1 / Math.max(1, Math.abs(x) + Math.abs(y));
    const share = scale * (Math.abs(x) + Math.abs(y));
    // The brighter of the two has more say in how the mix is lit.
    const front = (1 - share) * (albedo[0] + albedo[1] + albedo[2]) + 1e-4;
    const side = relief[0] ** 2 + relief[1] ** 2 + relief[2] ** 2;
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] =
        (front * normal[axis] + side * scale * (x * across[axis] + y * upward[axis])) / (front + side * share);
      albedo[axis] = (Math.sqrt(albedo[axis]) * (1 - share) + relief[axis] * share) ** 2;
    }
  }
}
