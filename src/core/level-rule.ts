import type { CenteredBox } from './centered-box';
import { DITHER_STEPS, HIDDEN, packDither, SOLID, type Dither } from './dither';
import { SCALE, SHAPE_STRIDE, type Placements } from './placements';
import type { Crowd } from './population';
import type { Region } from './region';
import type { Selection } from './selection';
import { OUTSIDE } from './view';

/** Drawing millions of copies at full detail while their levels are built would hang the GPU. The nearest are drawn. */
const MOST_PROVISIONAL_TRIANGLES = 100e6;

/** What the settings of a selection and of a crowd ask for: whether it is drawn, and at which level. */
export class LevelRule {
  /** For every placement, in place of its own. */
  forceLevel: Crowd['forceLevel'];
  selection!: Selection;
  /** What `choose` goes by, in world units. They are fields, as a fraction that is passed to a function is allocated. */
  distance = 0.5;
  scale = 0.5;
  /** For a shadow map: the distance from which the main view sees the caster, or infinity where it does not. */
  seenDistance = Infinity;
  /** What the last choice could allow, in the crowd's metric. */
  allowance = 0.5;

  /** The part of the dither pattern that a crowd may use, or `HIDDEN`. */
  ditherOf({ visible, castsShadow, gate }: Crowd): Dither {
    const { shadowOf } = this.selection;
    if (!visible || (shadowOf && !castsShadow)) return HIDDEN;
    if (!gate) return SOLID;
    const { from, to } = gate;
    // A stippled shadow map shows as bands, so a dissolving object's shadow goes half way through.
    if (shadowOf) return to - from > DITHER_STEPS / 2 ? SOLID : HIDDEN;
    return from < to ? packDither(from, to) : HIDDEN;
  }

  /** The selection whose camera and settings decide a crowd's levels. */
  leaderOf(crowd: Crowd): Selection {
    const { selection } = this;
    if (!selection.shadowOf || !crowd.hierarchy.fallbacks) return selection;
    selection.followsMain = true;
    return selection.shadowOf;
  }

  /** False when a crowd's levels follow the main view's memory, which only a commit keeps for whole cells. */
  isMemoryless(crowd: Crowd): boolean {
    return this.leaderOf(crowd).memory === 'fresh';
  }

  isOverloaded(crowd: Crowd): boolean {
    return crowd.hierarchy.provisional && this.selection.list.triangles > MOST_PROVISIONAL_TRIANGLES;
  }

  /** Sets `scale`, and `distance` in the crowd's metric, for a placed region whose bounds are `box`. */
  measure({ owners, origins, shapes }: Placements<Crowd>, id: number, region: Region, box: CenteredBox): void {
    const crowd = owners[id]!;
    const { eye } = this.leaderOf(crowd).view;
    const { metric } = crowd.hierarchy;
    const toPivot = metric === 'distance';
    const dx = (toPivot ? origins[id * 3] : box.x) - eye.x;
    const dy = (toPivot ? origins[id * 3 + 1] : box.y) - eye.y;
    const dz = (toPivot ? origins[id * 3 + 2] : box.z) - eye.z;
    this.scale = shapes[id * SHAPE_STRIDE + SCALE];
    this.distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    // The box and the sphere both hold the region, so the farther of the two is still a safe distance.
    if (metric === 'error')
      this.distance = Math.max(box.measureFrom(eye).distance, this.distance - region.radius * this.scale);
    this.seenDistance = Infinity;
    const { shadowOf } = this.selection;
    if (shadowOf && (region.supply?.hasOwnFrame || shadowOf.draws(id, owners.length))) this.measureSeen(box);
  }

  /** Sets `seenDistance` for anything in a box. */
  measureSeen(box: CenteredBox): void {
    const { shadowOf, shadesFinely } = this.selection;
    const isSeen = shadowOf && shadesFinely && shadowOf.view.classify(box) !== OUTSIDE;
    this.seenDistance = isSeen ? box.measureFrom(shadowOf.view.eye).distance : Infinity;
  }

  /** The level for a region at `distance` and `scale` that is now at `current`. */
  choose(crowd: Crowd, region: Region, current: number): number {
    const forced = this.forceLevel ?? crowd.forceLevel;
    this.allowance = 0;
    const coarsest = region.levels.length - 1;
    let level = forced === 'coarsest' ? coarsest : 0;
    if (forced === undefined) level = this.refineForSeen(crowd, region, this.coarsestAllowed(crowd, region, current));
    else if (typeof forced === 'number') level = Math.min(forced, coarsest);
    return region.supply?.usableLevel(level) ?? crowd.hierarchy.fallbacks?.[level] ?? level;
  }

  /**
   * A caster that the main view shows is no coarser in a shadow map than there, however large the texels: it shades its own
   * faces and rooms, which a coarser level may lack.
   */
  private refineForSeen({ hierarchy, pixelError }: Crowd, { thresholds, supply }: Region, level: number): number {
    const main = this.selection.shadowOf;
    if (!main || hierarchy.fallbacks || level === 0 || !this.selection.shadesFinely) return level;
    this.selection.followsMain = true;
    if (this.seenDistance === Infinity) return level;
    const limitPx =
      (pixelError ?? main.pixelError) * main.errorScale * (supply?.errorScale ?? 1) * (1 - main.hysteresis);
    const allowance =
      (limitPx * (main.view.orthographic ? 1 : this.seenDistance)) / this.scale / main.view.pixelsPerUnit;
    while (level > 0 && !(thresholds[level] <= allowance)) level--;
    return level;
  }

  /**
   * It refines as soon as the current level passes its threshold, but coarsens only to one that is under
   * `allowance x (1 - hysteresis)`.
   */
  private coarsestAllowed(crowd: Crowd, region: Region, current: number): number {
    const { metric, fallbacks } = crowd.hierarchy;
    const { shadowOf } = this.selection;
    const leader = this.leaderOf(crowd);
    const { view } = leader;
    // With `??`, V8 would allocate a fraction for each copy.
    const followsWorld = crowd.pixelError === undefined || (shadowOf && !fallbacks && leader.pixelError > 0);
    const limitPx = followsWorld ? leader.pixelError : crowd.pixelError! * 1;
    if (!(limitPx > 0)) return 0;

    const unitsPerUnit = (view.orthographic ? 1 : this.distance) / this.scale;
    let allowance =
      metric === 'error'
        ? (limitPx * unitsPerUnit) / view.pixelsPerUnit
        : metric === 'distance'
          ? this.distance / view.zoom
          : unitsPerUnit / (region.radius * view.focalLength);
    allowance *= leader.errorScale;
    if (region.supply) allowance *= region.supply.errorScale;
    this.allowance = allowance;

    const thresholds = (shadowOf && region.shadowThresholds) || region.thresholds;
    let level = thresholds.length - 1;
    if (current <= level && thresholds[current] <= allowance) {
      allowance *= 1 - (crowd.hysteresis === undefined ? leader.hysteresis : crowd.hysteresis * 1);
      for (level = current; level + 1 < thresholds.length && thresholds[level + 1] <= allowance;) level++;
    } else while (level > 0 && !(thresholds[level] <= allowance)) level--;
    return level;
  }
}
