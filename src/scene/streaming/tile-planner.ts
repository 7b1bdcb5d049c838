import { Matrix4 } from 'three';
import { MemoryScale } from '../../stream/memory-scale';
import { Need } from '../../stream/tile';
import type { TileCache } from '../../stream/tile-cache';
import type { World } from '../world';
import { Heading } from './heading';
import { budgetBytesOf } from './memory-room';
import { StreamedLevel } from './streamed-level';
import type { Survey } from './survey';
import type { Tileset } from './tileset';

/** Shadows and mirrors wait for the main view. */
const OTHER_VIEW_WEIGHT = 0.1;
const AHEAD_WEIGHT = 1e-3;
const SURVEYS_PER_PLAN = 2;

/** Tells the cache which tiles a world's views need, at the least error that fits in memory. */
export class TilePlanner {
  /** The factor on the pixel error that the last survey used. */
  errorScale = 1;
  private readonly scale = new MemoryScale();
  private readonly heading = new Heading();
  private readonly plannedView = new Matrix4();
  private plannedBudget = 0;

  constructor(
    private readonly world: World,
    private readonly cache: TileCache,
    private readonly survey: Survey,
    private readonly tilesets: ReadonlySet<Tileset>,
  ) {}

  /** False when the frames since the last plan had all that they wanted. */
  get mayHaveNews(): boolean {
    return this.survey.hasSeenLack || this.errorScale > 1 || budgetBytesOf(this.world) !== this.plannedBudget;
  }

  get hasViewChanged(): boolean {
    return !this.world.views.main.selection.view.viewProjection.equals(this.plannedView);
  }

  /** Call when something other than the camera has changed what is wanted. */
  reconsider(): void {
    this.scale.reconsider();
  }

  /** False when finding the error that fits will take another plan. */
  plan(): boolean {
    const { world, cache, survey, heading } = this;
    const { selection } = world.views.main;
    if (!world.views.isFrozen) heading.follow(world.loop.camera!, world.workshop.clock.now, selection.view);
    cache.isHurried = heading.isMoving;

    const fits = this.fitViews();
    if (heading.isMoving) survey.run(selection, heading.view, Need.ahead, AHEAD_WEIGHT);
    this.keepShown();
    if (fits) cache.endPlan();
    survey.hasSeenLack = false;
    return fits && !(cache.pending === 0 && this.scale.mayLower(cache.wantedBytes, cache.limitBytes));
  }

  keepShown(): void {
    for (const { list } of this.world.views.passes.list()) {
      for (let entry = 0; entry < list.length; entry++) {
        const level = list.levels[entry];
        if (level instanceof StreamedLevel && level.tile.content) this.cache.need(level.tile, Need.shown);
      }
    }
  }

  private fitViews(): boolean {
    const { world, cache, scale } = this;
    const budgetBytes = budgetBytesOf(world);
    const hasChanged = this.hasViewChanged || budgetBytes !== this.plannedBudget;
    if (hasChanged) scale.reconsider();
    this.plannedView.copy(world.views.main.selection.view.viewProjection);
    this.plannedBudget = budgetBytes;
    const { wantedBytes, limitBytes } = cache;
    if ((hasChanged || cache.pending === 0) && scale.mayLower(wantedBytes, limitBytes))
      scale.lower(wantedBytes, limitBytes);

    for (let attempt = 0; attempt < SURVEYS_PER_PLAN; attempt++) {
      this.errorScale = scale.value;
      this.surveyViews();
      if (!scale.raise(cache.wantedBytes, limitBytes)) return true;
    }
    return false;
  }

  private surveyViews(): void {
    const { passes, main } = this.world.views;
    this.cache.beginPlan();
    for (const { root, users } of this.tilesets) {
      if (root.cover && users.size > 0) this.cache.need(root.cover, Need.cover);
      for (const { shownParts } of users) for (const part of shownParts.values()) part.ask();
    }
    for (const { selection } of passes.list()) {
      this.survey.run(selection, selection.view, Need.wanted, selection === main.selection ? 1 : OTHER_VIEW_WEIGHT);
    }
  }
}
