import { Matrix4 } from 'three';
import type { Views } from '../../render/views';
import { Heading } from './heading';
import { Lacks } from './lacks';
import { MemoryScale } from './memory-scale';
import { Sight } from './sight';
import { Survey } from './survey';
import { Need } from './tile';
import type { TileCache } from './tile-cache';
import { tileAt, type SupplyState } from './tile-supply';

/** Shadows and mirrors wait for the main view. */
const OTHER_VIEW_WEIGHT = 0.1;
const AHEAD_WEIGHT = 1e-3;
const SURVEYS_PER_PLAN = 2;

/** Tells the cache which tiles a world's views need, at the least error that fits in memory. */
export class TilePlanner implements SupplyState {
  readonly sight: Sight;
  readonly lacks: Lacks;
  readonly survey: Survey;
  /** The factor on the pixel error that the last survey used. */
  errorScale = 1;
  private readonly scale = new MemoryScale();
  private readonly heading = new Heading();
  private readonly plannedView = new Matrix4();
  private plannedBudgetBytes = 0;

  /** `askForOthers` tells the cache of what is needed whatever the views are. */
  constructor(
    private readonly views: Views,
    private readonly cache: TileCache,
    private readonly askForOthers: () => void,
  ) {
    this.sight = new Sight(views.population.placements);
    this.lacks = new Lacks(views.population.placements);
    this.survey = new Survey(views, cache, this);
  }

  get hasViewChanged(): boolean {
    return !this.views.main.selection.view.viewProjection.equals(this.plannedView);
  }

  /** False when the frames since the last plan had all that they wanted. */
  mayHaveNews(budgetBytes: number): boolean {
    return this.lacks.hasAny || this.errorScale > 1 || budgetBytes !== this.plannedBudgetBytes;
  }

  /** Call when something other than the camera has changed what is wanted. */
  reconsider(): void {
    this.scale.reconsider();
  }

  /** False when finding the error that fits will take another plan. `now` is the world's clock. */
  plan(budgetBytes: number, now: number): boolean {
    const { views, cache, survey, heading } = this;
    const { selection } = views.main;
    if (!views.isFrozen) heading.follow(views.camera!, now, selection.view);
    cache.isHurried = heading.isMoving;
    const fits = this.fitViews(budgetBytes);
    if (heading.isMoving) survey.run(selection, heading.view, Need.ahead, AHEAD_WEIGHT);
    this.keepShown();
    if (fits) cache.endPlan();
    this.lacks.hasAny = false;
    return fits && !(cache.pending === 0 && this.scale.mayLower(cache.wantedBytes, cache.limitBytes));
  }

  keepShown(): void {
    for (const { list } of this.views.passes.list()) {
      for (let entry = 0; entry < list.length; entry++) {
        const tile = tileAt(list, entry);
        if (tile?.content) this.cache.need(tile, Need.shown);
      }
    }
  }

  private fitViews(budgetBytes: number): boolean {
    const { cache, scale } = this;
    const hasChanged = this.hasViewChanged || budgetBytes !== this.plannedBudgetBytes;
    if (hasChanged) scale.reconsider();
    this.plannedView.copy(this.views.main.selection.view.viewProjection);
    this.plannedBudgetBytes = budgetBytes;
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
    const { passes, main } = this.views;
    this.cache.beginPlan();
    this.askForOthers();
    for (const { selection } of passes.list())
      this.survey.run(selection, selection.view, Need.wanted, selection === main.selection ? 1 : OTHER_VIEW_WEIGHT);
  }
}
