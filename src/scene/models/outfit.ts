import { Color } from 'three';
import { Hasher, identityOf } from '../../core/hasher';
import type { Hierarchy } from '../../core/region';
import type { Recipe } from '../../worker/builder';
import type { DrawLevel } from '../../render/draw';
import { readShadowBits } from '../watch/shadow-bits';
import { Build } from './build';
import { BuildTask } from './build-task';
import type { Dress } from './dress';
import type { Library } from './library';
import { Look } from './look';
import type { Model } from './model';
import { describeSlots } from './source-material';

/** What one user draws a model with, until it releases it. */
export interface Outfit {
  readonly hierarchy: Hierarchy<DrawLevel>;
  /** Linear red, green and blue for each slot. */
  readonly colors: number[];
  /** True when slots are added to `colors` later, so that an equal list cannot stand for it. */
  readonly colorsGrow?: boolean;
  release(): void;
}

/** With fewer triangles, levels would save nothing. */
const LEAST_TRIANGLES = 25;
/** Past this many sets of materials for one model, more share its mesh levels and get no bakes. */
const MOST_BUILDS = 8;
/** A larger model is split in space, so a part that leaves it spoils few bakes, and it is not built again for that. */
const MOST_TRIANGLES_TO_REDO = 200_000;
const SOURCE_KEY = -1;
const NO_PARTS: ReadonlySet<number> = new Set();
const WHITE = new Color(1, 1, 1);

/** Finds the best levels at hand for a dress, and asks for those that would suit it exactly. */
export function dressModel(model: Model, dress: Dress, library: Library): Outfit {
  // One colour for the whole model goes with each copy, so that all colours share one white bake.
  const wholeColor = dress.isTinted
    ? WHITE
    : (dress.color ?? (dress.slots.length === 1 ? dress.slots[0].material.color : null));
  const paintKey = hashPaint(dress, wholeColor !== null);
  const wanted = wantBuild(model, dress, paintKey, wholeColor !== null, library);
  const isPlain = !dress.emissive && (dress.opacity ?? 1) === 1;
  const isWhole = !dress.partOpacities?.size && !dress.paintedParts?.size;
  const fits = wanted?.tree && (wanted.origin.hasLevels || (isPlain && isWhole));
  const build = fits ? wanted : findStandIn(model, dress, paintKey);
  const options = {
    withBakes: isPlain && paintKey !== null && build.origin.paintKey === paintKey,
    provisional: !build.origin.hasLevels && !!wanted && !wanted.tree,
  };
  const look = library.looks.acquire(
    hashLook(build, dress, options),
    () => new Look(model, build, dress, options, library),
  );
  return {
    hierarchy: look.hierarchy,
    colors: [...dress.slots.map(({ material }) => wholeColor ?? material.color), wholeColor ?? WHITE].flatMap((color) =>
      color.toArray(),
    ),
    release() {
      library.looks.release(look);
      if (wanted) library.releaseBuild(model, wanted);
    },
  };
}

/** Null while a material keeps changing. */
function hashPaint({ slots, recipe }: Dress, isWhite: boolean): number | null {
  const hasher = new Hasher().addText(JSON.stringify(recipe));
  for (const { material } of slots) {
    if (material.bakeKey === null || (!isWhite && material.colorIsRestless)) return null;
    hasher.add(material.bakeKey).addAll((isWhite ? WHITE : material.color).toArray());
  }
  return hasher.digest();
}

function wantBuild(
  model: Model,
  dress: Dress,
  paintKey: number | null,
  isWhite: boolean,
  library: Library,
): Build | null {
  if (!dress.recipe || (dress.recipe.kind === 'levels' && model.triangles < LEAST_TRIANGLES)) return null;
  const isRedone = model.triangles <= MOST_TRIANGLES_TO_REDO || dress.recipe.kind === 'impostor';
  const omitted = isRedone && paintKey !== null ? new Set(dress.omitted) : NO_PARTS;
  const key = new Hasher()
    .add(paintKey ?? 0)
    .addAll([...omitted])
    .digest();
  const needsNoMore = paintKey === null ? listFinished(model, dress).length > 0 : model.builds.size > MOST_BUILDS;
  if (needsNoMore && !model.builds.find(key) && dress.recipe.kind === 'levels') return null;

  const recipe: Recipe = paintKey === null ? { kind: 'levels', bake: false } : dress.recipe;
  return model.builds.acquire(key, () => {
    const build = new Build({ paintKey, omitted, hasLevels: recipe.kind === 'levels' });
    const task = new BuildTask(
      model,
      build,
      { recipe, ...describeSlots(dress.slots, isWhite ? WHITE : null) },
      library,
    );
    library.workers.add(task);
    build.cancel = () => library.workers.cancel(task);
    return build;
  });
}

/** The finished trees that hold every part the dress needs. */
function listFinished(model: Model, { omitted }: Dress): Build[] {
  return [...model.builds.values()].filter(
    ({ tree, origin }) => tree && origin.hasLevels && [...origin.omitted].every((part) => omitted.has(part)),
  );
}

/** Another dress's levels, or else the source. */
function findStandIn(model: Model, dress: Dress, paintKey: number | null): Build {
  const finished = dress.recipe ? listFinished(model, dress) : [];
  const build = finished.find(({ origin }) => origin.paintKey === paintKey) ?? finished[0];
  if (build) return build;
  const source = model.builds.acquire(
    SOURCE_KEY,
    () => new Build({ paintKey: null, omitted: NO_PARTS, hasLevels: false }),
  );
  const { bounds, radius, primitives } = model;
  source.tree ??= { bounds, radius, levels: [{ kind: 'source', error: 0, primitives }], children: [] };
  // From here on the looks hold it.
  model.builds.release(source);
  return source;
}

function hashLook(build: Build, dress: Dress, options: Record<string, boolean>): number {
  const { slots, emissive, opacity = 1, palette, omitted, partsKey = 0 } = dress;
  const hasher = new Hasher().add(identityOf(build)).addAll(Object.values(options).map(Number));
  for (const slot of slots) hasher.add(slot.material.finishKey).add(readShadowBits(slot));
  hasher
    .addAll(emissive?.toArray() ?? [])
    .add(opacity)
    .add(palette ? identityOf(palette) : 0);
  return hasher
    .addAll([...omitted])
    .add(partsKey)
    .digest();
}
