import { MathUtils } from 'three';
import { SurfaceSampler, type Hit, type Surface } from '../picture/surface-sampler';
import { dot, type Vector, type View } from '../picture/view';
import { findSun } from '../picture/lighting';
import { decodeSRGB } from '../picture/srgb';
import type { TextureUse } from '../source-model';
import { LEAST_DIRECT_SHARE, mixNormals } from './relief-normal';

/** Bounds the slant where a face is seen edge on. */
const LEAST_FACING = 0.05;
const SHARE = 3;
/** So that black faces have a normal too. */
const LEAST_WEIGHT = 1e-3;

/** Reads a proxy's maps as its shader does: with model-space normals, sharper mipmaps, and relief. */
export class ProxySampler extends SurfaceSampler {
  protected override readonly mipmapScale = 4 ** -0.75;
  private readonly facing = new Float64Array(3);
  /** Across the chart and up it: the normal of the side that shows, then the square root of its colour and its share. */
  private readonly sides = [0, 1].map(() => ({ normal: new Float64Array(3), paint: new Float64Array(4) }));
  /** The front, and those sides. */
  private readonly faces = [new Float64Array(3), ...this.sides.map(({ normal }) => normal)];
  private readonly weights = new Float64Array(3);
  private toSun: Vector = [0, 1, 0];
  private up: Vector = [0, 1, 0];

  aim(view: View): void {
    this.toSun = findSun(view);
    this.up = view.up;
  }

  protected override readColor(map: TextureUse): Float64Array {
    const texel = this.readMap(map);
    for (let channel = 0; channel < 3; channel++) texel[channel] = decodeSRGB(texel[channel]);
    return texel;
  }

  protected override findNormal({ triangle, view: { toEye } }: Hit, surface: Surface): void {
    const { facing, sides } = this;
    const map = this.materialOf(triangle).maps.normal;
    const texel = map && this.readMap(map);
    this.readAttribute('normal', facing);
    for (let axis = 0; axis < 3; axis++) surface.normal[axis] = texel ? texel[axis] * 2 - 1 : facing[axis];

    // A cut-out has coverage in place of relief.
    surface.scatters = this.materialOf(triangle).alphaTest > 0;
    if (surface.scatters) return;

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
    this.mixSides(surface);

    // A short normal takes less direct light, and as much of the rest.
    const { normal, albedo, metalness } = surface;
    const length = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) || 1;
    const directShare = MathUtils.lerp(MathUtils.clamp(length, LEAST_DIRECT_SHARE, 1), 1, metalness);
    surface.occlusion /= directShare;
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] /= length;
      albedo[axis] *= directShare;
    }
  }

  /** Colours mix by their square roots, much as a multisampled canvas mixes them, and turn the normal as they add. */
  private mixSides({ albedo, normal }: Surface): void {
    const { sides, weights, faces } = this;
    const sidesShare = sides[0].paint[SHARE] + sides[1].paint[SHARE];
    const excess = Math.max(1, sidesShare);
    const frontShare = 1 - sidesShare / excess;
    for (let axis = 0; axis < 3; axis++) albedo[axis] = Math.sqrt(albedo[axis]) * frontShare;
    weights[0] = albedo[0] + albedo[1] + albedo[2] + frontShare * LEAST_WEIGHT;
    for (let side = 0; side < 2; side++) {
      const { paint } = sides[side];
      const share = paint[SHARE] / excess;
      weights[side + 1] = share * (paint[0] + paint[1] + paint[2] + LEAST_WEIGHT);
      for (let axis = 0; axis < 3; axis++) albedo[axis] += share * paint[axis];
    }
    const sum = weights[0] + weights[1] + weights[2];
    for (let at = 0; at < 3; at++) {
      albedo[at] **= 2;
      weights[at] /= sum;
    }
    faces[0].set(normal);
    mixNormals(faces, weights, this.toSun, this.up, normal);
  }
}
