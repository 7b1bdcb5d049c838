import { encodeSRGB } from './srgb';
import type { Surface } from './surface-sampler';
import { mix, type Light, type Vector, type View } from './view';
import { measureSpread, scatterNormal, SPREAD_ROUGHNESS } from './scatter';

/** The first is above and to one side. The second rakes the surface, which shows wrong normals most. */
export const LIGHTS: Light[] = [
  { toSun: [0.5, 0.62, 0.6], hasEnvironment: true },
  { toSun: [-0.84, 0.52, 0.15], hasEnvironment: false },
];
const SUN_STRENGTH = 0.8;
const SKY_STRENGTH = 0.3;
const MIRROR_CONTRAST = 0.8;
/** Of an environment's light. It comes from lamps, which polished metal shows as a few points and rough metal all over. */
const LAMP_SHARE = 0.5;
const DIELECTRIC_REFLECTANCE = 0.04;
/** Sharper highlights than this are sparkles, which no two pictures share. */
const LEAST_ROUGHNESS = 0.25;

export function findSun({ right, up, toEye, light: { toSun } = LIGHTS[0] }: View): Vector {
  return mix(mix(right, toSun[0], up, toSun[1]), 1, toEye, toSun[2]);
}

/** A sun and a sky that follow the view: typical of scenes, and the same for all who are compared in it. */
export class Lighting {
  /** The sRGB bytes of the last surface shaded. */
  readonly color = new Uint8Array(3);
  /** Towards the sun, halfway from there to the eye, up, and towards the eye. */
  private readonly directions = new Float64Array(12);
  private readonly scattered = new Float64Array(3);
  private axes: Vector[] = [];
  private hasEnvironment = true;

  aim(view: View): void {
    const { right, up, toEye, light = LIGHTS[0] } = view;
    const toSun = findSun(view);
    this.axes = [right, up, toEye];
    this.hasEnvironment = light.hasEnvironment;
    const halfLength = Math.hypot(...mix(toSun, 1, toEye, 1));
    for (let axis = 0; axis < 3; axis++) {
      this.directions[axis] = toSun[axis];
      this.directions[axis + 3] = (toSun[axis] + toEye[axis]) / halfLength;
      this.directions[axis + 6] = up[axis];
      this.directions[axis + 9] = toEye[axis];
    }
  }

  shade(surface: Surface, column: number, row: number): Uint8Array {
    const { albedo, emission, metalness, occlusion, shading } = surface;
    const roughness = Math.min(
      1,
      surface.roughness + (surface.scatters ? SPREAD_ROUGHNESS * measureSpread(surface.normal) : 0),
    );
    const normal = surface.scatters
      ? scatterNormal(surface.normal, this.axes, column, row, this.scattered)
      : surface.normal;
    const { directions: d, color } = this;
    const facing = Math.max(0, normal[0] * d[0] + normal[1] * d[1] + normal[2] * d[2]);
    const sun = SUN_STRENGTH * facing;
    const sky = SKY_STRENGTH * occlusion * (0.75 + 0.25 * (normal[0] * d[6] + normal[1] * d[7] + normal[2] * d[8]));
    let diffuse = shading === 'unlit' ? 1 : sun + sky;
    let gloss = 0;
    if (shading === 'standard' || shading === 'phong') {
      const halfway = normal[0] * d[3] + normal[1] * d[4] + normal[2] * d[5];
      const alpha = Math.max(roughness, LEAST_ROUGHNESS) * Math.max(roughness, LEAST_ROUGHNESS);
      const lobe = alpha / (halfway * halfway * (alpha * alpha - 1) + 1);
      const highlight = (SUN_STRENGTH * facing * lobe * lobe) / 4;
      // Polished metal mirrors a bright top and a dark floor, so wrong normals show all over it.
      const upward = normal[0] * d[6] + normal[1] * d[7] + normal[2] * d[8];
      const mirrored = 2 * upward * (normal[0] * d[9] + normal[1] * d[10] + normal[2] * d[11]);
      const surroundings = this.hasEnvironment
        ? Math.max(-sky, (1 - roughness) * (MIRROR_CONTRAST * mirrored - LAMP_SHARE * sky))
        : -sky;
      diffuse += metalness * (highlight + surroundings - sun);
      gloss = (1 - metalness) * DIELECTRIC_REFLECTANCE * highlight;
    }
    for (let channel = 0; channel < 3; channel++)
      color[channel] = encodeSRGB(Math.max(0, albedo[channel] * diffuse + gloss) + emission[channel]);
    return color;
  }
}
