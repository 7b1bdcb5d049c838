import { Color } from 'three';
import { Hasher } from '../../core/hasher';
import { SharedPool } from '../../core/shared-pool';
import type { Slot } from '../../graph/merge';
import type { Model } from '../../graph/model';
import type { Backend } from '../../render/backend';
import type { Recipe } from '../../worker/builder';
import type { WorkerPool, WorkerTask } from '../../worker/worker-pool';
import { Build } from './build';
import { failForScript } from '../../core/scripts';

/** What one user would have a model's levels made from. */
export interface BuildOrder {
  readonly slots: readonly Slot[];
  /** Null for the source alone, as an authored level is drawn. */
  readonly recipe: Recipe | null;
  /** Parts that have left the model for good. */
  readonly omitted: ReadonlySet<number>;
  /** True when one colour for the whole model goes with each copy, so that all colours share one white bake. */
  readonly isWhite: boolean;
}

/** With fewer triangles, levels would save nothing. */
const LEAST_TRIANGLES = 25;
/** Past this many sets of materials for one model, more share its mesh levels and get no bakes. */
const MOST_BUILDS = 8;
/** A larger model is split in space, so a part that leaves it spoils few bakes, and it is not built again for that. */
const MOST_TRIANGLES_TO_REDO = 200_000;
const SOURCE_KEY = -1;
const NONE: ReadonlySet<number> = new Set();
const WHITE = new Color(1, 1, 1);

/** Stands for all that a bake depends on. Null while a material keeps changing. */
export function hashPaint({ slots, recipe, isWhite }: BuildOrder): number | null {
  const hasher = new Hasher().addText(JSON.stringify(recipe));
  for (const { material } of slots) {
    if (material.bakeKey === null || (!isWhite && material.colorIsRestless)) return null;
    hasher.add(material.bakeKey).addAll((isWhite ? WHITE : material.color).toArray());
  }
  return hasher.digest();
}

/** The builds of one model, by what they are made from. */
export class Builds extends SharedPool<number, Build> {
  constructor(
    private readonly model: Model,
    private readonly workers: WorkerPool,
    private readonly backend: Backend,
  ) {
    super();
  }

  /** The build that suits an order exactly, which is begun if need be. Null when none is worth making. */
  acquireFor(order: BuildOrder, paintKey: number | null): Build | null {
    const { model, workers, backend } = this;
    if (!order.recipe || (order.recipe.kind === 'levels' && model.triangles < LEAST_TRIANGLES)) return null;
    const isRedone = model.triangles <= MOST_TRIANGLES_TO_REDO || order.recipe.kind === 'impostor';
    const omitted = isRedone && paintKey !== null ? new Set(order.omitted) : NONE;
    const key = new Hasher()
      .add(paintKey ?? 0)
      .addAll([...omitted])
      .digest();
    const needsNoMore = paintKey === null ? this.listFinished(order).length > 0 : this.size > MOST_BUILDS;
    if (needsNoMore && !this.find(key) && order.recipe.kind === 'levels') return null;

    const recipe: Recipe = paintKey === null ? { kind: 'levels', bake: false } : order.recipe;
    return this.acquire(key, () => {
      const build = new Build({ paintKey, omitted, hasLevels: recipe.kind === 'levels' });
      // As they are now, which is what the key says.
      const materials = order.slots.map(({ material }) => ({
        ...material.toBase(),
        color: (order.isWhite ? WHITE : material.color).clone(),
      }));
      const task: WorkerTask = {
        usefulness: () => model.triangles * model.copies,
        async run(builder, signal) {
          const { fillBuild } = await import('./fill-build').catch(failForScript);
          await fillBuild(build, { model, recipe, materials }, builder, backend, signal);
        },
        fail: (cause) => model.announce(cause),
      };
      workers.add(task);
      build.cancel = () => workers.cancel(task);
      return build;
    });
  }

  /** Another order's levels, or else the source. */
  acquireFallback(order: BuildOrder, paintKey: number | null): Build {
    const finished = order.recipe ? this.listFinished(order) : [];
    const build = finished.find(({ origin }) => origin.paintKey === paintKey) ?? finished[0];
    if (build) return this.retain(build);
    return this.acquire(SOURCE_KEY, () => {
      const { bounds, radius, primitives } = this.model;
      const source = new Build({ paintKey: null, omitted: NONE, hasLevels: false }, this.model.isLines);
      source.adopt({ bounds, radius, levels: [{ kind: 'source', error: 0, primitives }], children: [] }, this.model);
      return source;
    });
  }

  /** The finished trees that hold every part that the order needs. */
  private listFinished({ omitted }: BuildOrder): Build[] {
    return [...this.values()].filter(
      ({ root, origin }) => root && origin.hasLevels && [...origin.omitted].every((part) => omitted.has(part)),
    );
  }
}
