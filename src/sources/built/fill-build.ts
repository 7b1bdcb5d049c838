import type { Remote } from 'comlink';
import type { Model } from '../../graph/model';
import { chooseTextureSizes } from '../../levels/choose-texture-sizes';
import { filterParts } from '../../levels/filter-parts';
import type { LevelTree } from '../../levels/level-tree';
import type { Backend } from '../../render/backend';
import type { BakedShapes, Traits } from '../../render/baked/baked-shapes';
import type { Builder, Recipe } from '../../worker/builder';
import type { Build } from './build';
import { describeMaterials, readTextures, type ColoredMaterial } from './source-material';
import { failForScript } from '../../core/scripts';

export interface BuildInput {
  model: Model;
  recipe: Recipe;
  materials: readonly ColoredMaterial[];
}

/** Has a worker make a build's levels, and tells the model's users. */
export async function fillBuild(
  build: Build,
  input: BuildInput,
  builder: Remote<Builder>,
  backend: Backend,
  signal: AbortSignal,
): Promise<void> {
  const { model, recipe } = input;
  const { omitted, hasLevels } = build.origin;
  const { materials, textures, traits } = describeMaterials(input.materials);
  const read = await readTextures(textures, chooseTextureSizes(model, materials, textures), backend);
  for (const primitive of model.primitives)
    await builder.receive(omitted.size > 0 ? filterParts(primitive, (part) => !omitted.has(part)) : primitive);
  const [tree, bakes] = await Promise.all([
    builder.build({ materials, textures: read }, recipe, model.copies),
    backend.bakes!.load().catch(failForScript),
  ]);
  await uploadBakes(tree, build, bakes, traits, signal);
  build.adopt(tree, model);
  if (hasLevels && omitted.size === 0) model.shareSourceWith(tree);
  model.announce();
}

/** Each in a task of its own, as uploads are slow and must not fall inside a render. */
async function uploadBakes(
  tree: LevelTree,
  build: Build,
  bakes: BakedShapes,
  traits: Traits,
  signal: AbortSignal,
): Promise<void> {
  for (const { bake } of tree.levels) {
    if (bake) await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    if (bake) build.bakes.set(bake, bakes.add(bake, traits));
  }
  for (const child of tree.children) await uploadBakes(child, build, bakes, traits, signal);
}
