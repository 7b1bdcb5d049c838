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
  private readonly sideAcross = new Float64Array(4);
  private readonly sideUpward = new Float64Array(4);

  protected override findNormal(hit: Hit, surface: Surface): void {
    const texel = this.readMap(this.materialOf(hit.triangle).maps.normal!);
    for (let axis = 0; axis < 3; axis++) surface.normal[axis] = texel[axis] * 2 - 1;
    this.readAttribute('sideAcross', this.sideAcross);
    this.readAttribute('sideUpward', this.sideUpward);
    if (this.sideAcross[3] > 0) this.showSides(hit, surface, 1 - surface.alpha, 1 - texel[3]);
  }

  private showSides({ toEye }: Hit, { albedo, normal }: Surface, acrossShare: number, upwardShare: number): void {
    const { facing, across, upward, sideAcross, sideUpward } = this;
    this.readAttribute('normal', facing);
    this.readAttribute('across', across);
    for (let axis = 0; axis < 3; axis++)
      upward[axis] = facing[(axis + 1) % 3] * across[(axis + 2) % 3] - facing[(axis + 2) % 3] * across[(axis + 1) % 3];
    const outward = Math.max(LEAST_FACING, dot(toEye, facing));
    let x = (acrossShare * dot(toEye, across)) / outward;
    let y = (upwardShare * dot(toEye, upward)) / outward;
    const excess = Math.max(1, Math.abs(x) + Math.abs(y));
    x /= excess;
    y /= excess;
    const frontShare = 1 - Math.abs(x) - Math.abs(y);
    // The brighter a face, the more say it has in how the mix is lit.
    const frontSay = frontShare * (albedo[0] + albedo[1] + albedo[2]) + 1e-4;
    const acrossSay = x * dot(sideAcross, sideAcross);
    const upwardSay = y * dot(sideUpward, sideUpward);
    const allSay = frontSay + Math.abs(acrossSay) + Math.abs(upwardSay);
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] = (frontSay * normal[axis] + acrossSay * across[axis] + upwardSay * upward[axis]) / allSay;
      albedo[axis] =
        (Math.sqrt(albedo[axis]) * frontShare + sideAcross[axis] * Math.abs(x) + sideUpward[axis] * Math.abs(y)) ** 2;
    }
  }
}
