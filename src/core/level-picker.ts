import { CenteredBox } from './centered-box';
import { DITHER_STEPS, ditherFrom, ditherTo, HIDDEN, packDither, SOLID, type Dither, type Gate } from './dither';
import { LocalEye } from './facing';
import { LEVEL_BITS, type LevelStates } from './level-states';
import { SCALE, SHAPE_STRIDE } from './placements';
import type { Crowd, Population } from './population';
import { chooseLevel, NO_LEVEL, type ClusterRegion, type Region } from './region';
import type { Selection } from './selection';
import { INSIDE, OUTSIDE, type Containment } from './view';

/** Past this, more switches in one frame do not fade: the whole picture has changed anyway. */
const MOST_FADES = 4096;
/** Drawing millions of copies at full detail while their levels are built would hang the GPU. The nearest are drawn. */
const MOST_PROVISIONAL_TRIANGLES = 100e6;

const NO_GATES: readonly Gate[] = [];

/** Told of each switch of a whole object in the main view. The distance is in world units. */
export type SwitchListener = (id: number, from: number, to: number, distance: number) => void;

/** Chooses the levels of one placement at a time: down its tree, with hysteresis and fades. */
export class LevelPicker {
  onSwitch: SwitchListener | null = null;
  /** For every placement, in place of its own. */
  forceLevel: Crowd['forceLevel'];
  private selection!: Selection;
  private roots!: LevelStates;
  private crowd!: Crowd;
  private id = 0;
  private readonly box = new CenteredBox();
  private readonly localEye = new LocalEye();
  /** From the eye to the region in hand. */
  private distance = 0.5;
  private scale = 0.5;
  /** True when a clipping plane passes through it. */
  private isCut = false;

  constructor(private readonly population: Population) {}

  begin(selection: Selection): void {
    this.selection = selection;
    this.roots = this.population.rootStates;
  }

  /** The part of the dither pattern that a crowd may use in this selection, or `HIDDEN`. */
  ditherOf({ visible, castsShadow, gate }: Crowd): Dither {
    const { shadowOf } = this.selection;
    if (!visible || (shadowOf && !castsShadow)) return HIDDEN;
    if (!gate) return SOLID;
    const { from, to } = gate;
    // A stippled shadow map shows as bands, so a dissolving object's shadow goes half way through.
    if (shadowOf) return to - from > DITHER_STEPS / 2 ? SOLID : HIDDEN;
    return from < to ? packDither(from, to) : HIDDEN;
  }

  /** False when a crowd's levels follow the main view's memory, which only a commit keeps for whole cells. */
  isMemoryless(crowd: Crowd): boolean {
    return this.leaderOf(crowd).memory === 'fresh';
  }

  isOverloaded(crowd: Crowd): boolean {
    return crowd.hierarchy.provisional && this.selection.list.triangles > MOST_PROVISIONAL_TRIANGLES;
  }

  /** The level for a region at `distance` world units, scaled by `scale`, that is now at `current`. */
  levelAt(crowd: Crowd, region: Region, distance: number, scale: number, current: number): number {
    this.distance = distance;
    this.scale = scale;
    return this.chooseFor(crowd, region, current);
  }

  /** The distance and scale are fields, as a fraction that is passed to a function is allocated. */
  private chooseFor(crowd: Crowd, region: Region, current: number): number {
    const { distance, scale } = this;
    const { hierarchy } = crowd;
    const forceLevel = this.forceLevel ?? crowd.forceLevel;
    const coarsest = region.levels.length - 1;
    const { view, pixelError, hysteresis, errorScale } = this.leaderOf(crowd);
    const limitPx =
      this.selection.shadowOf && !hierarchy.standIns && pixelError > 0 ? pixelError : (crowd.pixelError ?? pixelError);
    let level = 0;
    if (forceLevel !== undefined) {
      level = forceLevel === 'finest' ? 0 : forceLevel === 'coarsest' ? coarsest : Math.min(forceLevel, coarsest);
    } else if (limitPx > 0) {
      const unitsPerUnit = (view.orthographic ? 1 : distance) / scale;
      const allowance =
        hierarchy.metric === 'error'
          ? (limitPx * unitsPerUnit) / view.pixelsPerUnit
          : hierarchy.metric === 'distance'
            ? distance / view.zoom
            : unitsPerUnit / (region.radius * view.focalLength);
      level = chooseLevel(
        (this.selection.shadowOf && region.shadowThresholds) || region.thresholds,
        allowance * errorScale * (region.supply?.errorScale ?? 1),
        current,
        // With `??`, V8 would allocate the fraction for each copy.
        crowd.hysteresis === undefined ? hysteresis : crowd.hysteresis * 1,
      );
    }
    if (region.supply) return region.supply.usableLevel(level);

    return hierarchy.standIns ? hierarchy.standIns[level] : level;
  }

  /** Selects one placement. `wasSeen` is false when it was out of view a frame ago, and so has nothing to fade from. */
  pick(id: number, containment: Containment, wasSeen: boolean): void {
    const crowd = this.population.placements.owners[id]!;
    const dither = this.ditherOf(crowd);
    for (const gate of this.levelGatesOf(crowd, id)) gate.ownTo = 0;
    if (dither === HIDDEN || this.isOverloaded(crowd)) {
      if (this.selection.memory === 'commit') this.roots.restAt(id, NO_LEVEL);
      return;
    }
    this.id = id;
    this.crowd = crowd;
    this.visit(crowd.hierarchy.root, containment, wasSeen, ditherFrom(dither), ditherTo(dither));
  }

  /** Draws a region in the cells `from` to `to` of the dither pattern. */
  private visit(region: Region, outer: Containment, wasSeen: boolean, from: number, to: number): void {
    const { selection, crowd, id } = this;
    const isRoot = region.index === 0;
    const containment = this.locate(region, outer);
    const inView = containment !== OUTSIDE;
    const commits = selection.memory === 'commit';
    if (!inView && !commits) return;

    const slot = isRoot ? id : region.index;
    const states = this.isMemoryless(crowd)
      ? null
      : isRoot
        ? this.roots
        : this.population.interiorStates(id, crowd.hierarchy.regionCount);
    const current = states ? states.levels[slot] & LEVEL_BITS : NO_LEVEL;
    let level = this.chooseFor(crowd, region, current);
    while ((this.isCut || selection.skipsBakes) && region.hollow?.[level]) level--;
    const { supply } = region;
    if (supply && inView) level = supply.standIn(level, id, selection.view, this.distance);
    // The children's memory is fresh only if they were drawn a frame ago.
    const fadedBefore = commits ? states!.fadeAt(slot) : undefined;
    const childrenWereSeen =
      wasSeen && (current === 0 || (fadedBefore !== undefined && !fadedBefore.finerShares.includes(0, 1)));
    if (commits && (level !== current || fadedBefore)) {
      this.remember(states!, slot, region, current, level, wasSeen && inView);
    }
    if (!inView) return;

    const { list } = selection;
    if (isRoot) {
      list.objectsInFrustum++;
      list.sourceTriangles += region.sourceTriangles;
      list.countDrawn(level, 1);
    }
    const fade = commits ? states!.fadeAt(slot) : undefined;
    if (!fade) return this.draw(region, level, containment, childrenWereSeen, from, to);
    list.fades++;
    for (let at = region.levels.length - 1, upper = to; at >= 0 && upper > from; at--) {
      const lower = at === 0 ? from : Math.max(from, Math.round(fade.finerShares[at] * DITHER_STEPS));
      if (lower < upper) {
        const isAtHand = !supply || supply.canDraw(at, id, selection.view);
        this.draw(region, isAtHand ? at : level, containment, childrenWereSeen, lower, upper);
      }
      upper = Math.min(upper, lower);
    }
  }

  private draw(
    region: Region,
    level: number,
    containment: Containment,
    wasSeen: boolean,
    from: number,
    to: number,
  ): void {
    const { children } = region;
    const gate = this.levelGatesOf(this.crowd, this.id).at(level);
    if (gate) {
      gate.ownFrom = from;
      gate.ownTo = to;
    }
    const { clusters } = region.levels[level];
    const guests = region.supply?.guestsOf(this.id);
    if (guests) this.visitGuests(guests, containment, wasSeen, from, to);
    else if (clusters) this.drawClusters(clusters, containment, packDither(from, to));
    else if (level > 0 || children.length === 0) {
      this.selection.list.add(this.id, region, level, packDither(from, to));
    } else {
      for (let at = 0; at < children.length; at++) this.visit(children[at], containment, wasSeen, from, to);
    }
  }

  private visitGuests(guests: readonly number[], outer: Containment, wasSeen: boolean, from: number, to: number): void {
    const { id, crowd, onSwitch, population } = this;
    // Their switches are not those of a whole object, and making them may have moved the placements' arrays.
    this.onSwitch = null;
    this.roots = population.rootStates;
    for (let at = 0; at < guests.length; at++) {
      this.id = guests[at];
      this.crowd = population.placements.owners[this.id]!;
      this.visit(this.crowd.hierarchy.root, outer, wasSeen, from, to);
    }
    this.id = id;
    this.crowd = crowd;
    this.onSwitch = onSwitch;
  }

  private drawClusters(clusters: readonly ClusterRegion[], containment: Containment, dither: Dither): void {
    const { view, list, shadowOf } = this.selection;
    // Shadow maps are drawn from back faces, and a headset's eyes see different ones.
    const cullsBacks = !shadowOf && view.eyeCount === 1;
    if (cullsBacks) this.localEye.follow(view, this.population.placements, this.id);
    for (let at = 0; at < clusters.length; at++) {
      const cluster = clusters[at];
      if (cullsBacks && cluster.facing && this.localEye.isBehind(cluster.facing, cluster.bounds)) continue;
      if (containment === INSIDE || this.locate(cluster, containment) !== OUTSIDE)
        list.add(this.id, cluster, 0, dither);
    }
  }

  private remember(
    states: LevelStates,
    slot: number,
    region: Region,
    current: number,
    level: number,
    watched: boolean,
  ): void {
    const { now, fadeDuration, skipFadesFrom, list } = this.selection;
    const duration = this.crowd.gate?.duration ?? fadeDuration;
    const levelCount = region.levels.length;
    const known = current < levelCount;
    if (known && level !== current && watched && region.index === 0)
      this.onSwitch?.(this.id, current, level, this.distance);
    if (known && watched && duration > 0 && list.fades < MOST_FADES) {
      // The time since the last frame was spent going to the old target.
      states.fadeAt(slot)?.advance(current, levelCount, now, duration);
      states.fadeTo(slot, level, levelCount, now);
      const fade = states.fadeAt(slot)!;
      if (fade.startedAt < skipFadesFrom && fade.advance(level, levelCount, now, duration)) return;
    }
    states.restAt(slot, level);
  }

  /** Finds where a region lies against the frustum, and sets `scale`, and `distance` for the crowd's metric. */
  private locate(region: Region, outer: Containment): Containment {
    const { id, crowd } = this;
    const { placements, sections } = this.population;
    const { origins } = placements;
    const box = this.box.setPlaced(placements, id, region.index === 0 ? null : region.bounds);
    this.scale = placements.shapes[id * SHAPE_STRIDE + SCALE];
    this.isCut = sections.crosses(box);

    const { eye } = this.leaderOf(crowd).view;
    const { metric } = crowd.hierarchy;
    const toPivot = metric === 'distance';
    const dx = (toPivot ? origins[id * 3] : box.x) - eye.x;
    const dy = (toPivot ? origins[id * 3 + 1] : box.y) - eye.y;
    const dz = (toPivot ? origins[id * 3 + 2] : box.z) - eye.z;
    this.distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    // The box and the sphere both hold the region, so the farther of the two is still a safe distance.
    if (metric === 'error') this.distance = Math.max(box.distanceTo(eye), this.distance - region.radius * this.scale);
    return outer === INSIDE ? INSIDE : this.selection.view.classify(box);
  }

  private levelGatesOf(crowd: Crowd, id: number): readonly Gate[] {
    return crowd.levelGates?.[this.population.placements.instances[id]] ?? NO_GATES;
  }

  /** The selection whose camera and settings decide a crowd's levels. */
  private leaderOf(crowd: Crowd): Selection {
    const { selection } = this;
    if (!selection.shadowOf || !crowd.hierarchy.standIns) return selection;
    selection.followsMain = true;
    return selection.shadowOf;
  }
}
