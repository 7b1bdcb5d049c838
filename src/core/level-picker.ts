import { CenteredBox } from './centered-box';
import { DITHER_STEPS, ditherFrom, ditherTo, HIDDEN, packDither, type Dither, type Gate } from './dither';
import { LocalEye } from './facing';
import type { LevelRule } from './level-rule';
import { LEVEL_BITS } from './level-numbers';
import { type LevelStates } from './level-states';
import type { Crowd, Population } from './population';
import { NO_LEVEL } from './level-numbers';
import { type ClusterRegion, type Region } from './region';
import type { Selection } from './selection';
import { INSIDE, OUTSIDE, type Containment } from './view';

/** Past this, more switches in one frame do not fade: the whole picture has changed anyway. */
const MOST_FADES = 4096;

/** Told of each switch of a whole object in the main view. The distance is in world units. */
export type SwitchListener = (id: number, from: number, to: number, distance: number) => void;

/** Lists one placement at a time: down its tree as far as the rule asks, with the fades between its levels. */
export class LevelPicker {
  onSwitch: SwitchListener | null = null;
  private selection!: Selection;
  private roots!: LevelStates;
  private crowd!: Crowd;
  private id = 0;
  private readonly box = new CenteredBox();
  private readonly localEye = new LocalEye();

  constructor(
    private readonly population: Population,
    private readonly rule: LevelRule,
  ) {}

  begin(selection: Selection): void {
    this.selection = selection;
    this.roots = this.population.rootStates;
  }

  /** Selects one placement. `wasSeen` is false when it was out of view a frame ago, and so has nothing to fade from. */
  pick(id: number, containment: Containment, wasSeen: boolean): void {
    const crowd = this.population.placements.owners[id]!;
    const dither = this.rule.ditherOf(crowd);
    this.id = id;
    this.crowd = crowd;
    this.levelGates?.forEach(shutGate);
    if (dither === HIDDEN || this.rule.isOverloaded(crowd)) {
      if (this.selection.memory === 'commit') this.roots.restAt(id, NO_LEVEL);
      return;
    }
    this.visit(crowd.hierarchy.root, containment, wasSeen, ditherFrom(dither), ditherTo(dither));
  }

  private get levelGates(): readonly Gate[] | undefined {
    return this.crowd.levelGates?.[this.population.placements.instances[this.id]];
  }

  /** Draws a region in the cells `from` to `to` of the dither pattern. */
  private visit(region: Region, outer: Containment, wasSeen: boolean, from: number, to: number): void {
    const { selection, crowd, id, rule, population } = this;
    const isRoot = region.index === 0;
    const box = this.box.setRegion(population.placements, id, region);
    const containment = outer === INSIDE ? INSIDE : selection.view.classify(box);
    const inView = containment !== OUTSIDE;
    const commits = selection.memory === 'commit';
    if (!inView && !commits) return;

    const slot = isRoot ? id : region.index;
    const states = rule.isMemoryless(crowd)
      ? null
      : isRoot
        ? this.roots
        : population.interiorStates(id, crowd.hierarchy.regionCount);
    const current = states ? states.levels[slot] & LEVEL_BITS : NO_LEVEL;
    rule.measure(population.placements, id, region, box);
    let level = rule.choose(crowd, region, current);
    if (region.hollow?.[level] && this.needsInterior(box)) while (region.hollow[level]) level--;
    const { supply } = region;
    if (supply && inView) level = supply.fallback(level, id, selection.view, rule.distance);
    // The children's memory is fresh only if they were drawn a frame ago.
    const fadedBefore = commits ? states!.fadeAt(slot) : undefined;
    const childrenWereSeen =
      wasSeen && (current === 0 || (fadedBefore !== undefined && !fadedBefore.finerShares.includes(0, 1)));
    if (commits && (level !== current || fadedBefore)) this.remember(states!, slot, region, level, wasSeen && inView);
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
    const { children, supply } = region;
    const gate = this.levelGates?.[level];
    if (gate) {
      gate.ownFrom = from;
      gate.ownTo = to;
    }
    const { clusters } = region.levels[level];
    if (supply?.hasOwnFrame && supply.canDraw(level, this.id, this.selection.view))
      this.visitInner(
        this.crowd.innerCopies!(region, this.population.placements.instances[this.id]),
        containment,
        wasSeen,
        from,
        to,
      );
    else if (clusters) this.drawClusters(region, clusters, containment, packDither(from, to));
    else if (level > 0 || children.length === 0) {
      this.selection.list.add(this.id, region, level, packDither(from, to));
    } else {
      for (let at = 0; at < children.length; at++) this.visit(children[at], containment, wasSeen, from, to);
    }
  }

  private visitInner(ids: readonly number[], outer: Containment, wasSeen: boolean, from: number, to: number): void {
    const { id, crowd, onSwitch, population } = this;
    // Their switches are not those of a whole object, and making them may have moved the placements' arrays.
    this.onSwitch = null;
    this.roots = population.rootStates;
    for (let at = 0; at < ids.length; at++) {
      this.id = ids[at];
      this.crowd = population.placements.owners[this.id]!;
      this.visit(this.crowd.hierarchy.root, outer, wasSeen, from, to);
    }
    this.id = id;
    this.crowd = crowd;
    this.onSwitch = onSwitch;
  }

  private drawClusters(
    region: Region,
    clusters: readonly ClusterRegion[],
    containment: Containment,
    dither: Dither,
  ): void {
    const { view, list, shadowOf } = this.selection;
    // Shadow maps are drawn from back faces, and a headset's eyes see different ones.
    const cullsBacks = !shadowOf && view.eyeCount === 1;
    const { placements } = this.population;
    if (cullsBacks) this.localEye.follow(view, placements, this.id);
    // Without its interior a model would let light in.
    const isWhole = shadowOf !== null || this.needsInterior(this.box.setRegion(placements, this.id, region));
    for (let at = 0; at < clusters.length; at++) {
      const cluster = clusters[at];
      if (!isWhole && cluster.hiddenFrom <= this.rule.allowance) continue;
      if (cullsBacks && cluster.facing && this.localEye.isBehind(cluster.facing, cluster.bounds)) continue;
      if (containment === INSIDE || view.classify(this.box.setRegion(placements, this.id, cluster)) !== OUTSIDE)
        list.add(this.id, cluster, 0, dither);
    }
  }

  private needsInterior(box: CenteredBox): boolean {
    const { skipsBakes, view } = this.selection;
    return skipsBakes || this.population.sections.crosses(box) || view.cuts(box);
  }

  private remember(states: LevelStates, slot: number, region: Region, level: number, isWatched: boolean): void {
    const { selection } = this;
    const current = states.levels[slot] & LEVEL_BITS;
    const isSeen = isWatched && current < region.levels.length;
    if (isSeen && level !== current && region.index === 0) this.onSwitch?.(this.id, current, level, this.rule.distance);
    const duration = this.crowd.gate?.duration ?? selection.fadeDuration;
    if (isSeen && duration > 0 && selection.list.fades < MOST_FADES)
      states.fadeTo(slot, level, region.levels.length, selection, duration);
    else states.restAt(slot, level);
  }
}

function shutGate(gate: Gate): void {
  gate.ownTo = 0;
}
