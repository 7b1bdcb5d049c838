import type { Remote } from 'comlink';
import type { Texture } from 'three';
import type { Builder, Recipe } from '../../worker/builder';
import { filterParts } from '../../levels/filter-parts';
import type { LevelTree } from '../../levels/level-tree';
import type { SourceMaterial } from '../../levels/source-model';
import type { BakedShapes, Traits } from '../../render/baked/baked-shapes';
import type { Build } from './build';
import type { Model } from '../../graph/model';
import type { WorkerTask } from '../../worker/worker-pool';
import type { Backend } from '../../render/backend';
import { readTextures } from './source-material';

export interface BuildInput {
  recipe: Recipe;
  materials: SourceMaterial[];
  textures: Texture[];
  traits: Traits;
}

/** The builder gets textures at no more than this size, and at half of it from a model that has many. */
const TEXTURE_SIZE_PX = 1024;
const FEW_TEXTURES = 8;

/** Fills a build on a worker, and tells the model's users. */
export class BuildTask implements WorkerTask {
  constructor(
    private readonly model: Model,
    private readonly build: Build,
    private readonly input: BuildInput,
    private readonly backend: Backend,
  ) {}

  usefulness(): number {
    return this.model.triangles * this.model.copies;
  }

  async run(builder: Remote<Builder>, signal: AbortSignal): Promise<void> {
    const { model, build, input, backend } = this;
    const sizePx = input.textures.length <= FEW_TEXTURES ? TEXTURE_SIZE_PX : TEXTURE_SIZE_PX / 2;
    const textures = await readTextures(input.textures, sizePx, backend);
    const { omitted } = build.origin;
    for (const primitive of model.primitives) {
      await builder.receive(omitted.size > 0 ? filterParts(primitive, (part) => !omitted.has(part)) : primitive);
    }
    const [tree, atlases] = await Promise.all([
      builder.build({ materials: input.materials, textures }, input.recipe, model.copies),
      backend.bakes!.load().catch(failForScript),
    ]);
    await this.uploadBakes(tree, atlases, signal);
    build.adopt(tree, model);
    if (build.origin.hasLevels && omitted.size === 0) model.shareSourceWith(tree);
    model.announce();
  }

  fail(cause: Error): void {
    this.model.announce(cause);
  }

  /** Each in a task of its own, as uploads are slow and must not fall inside a render. */
  private async uploadBakes({ levels, children }: LevelTree, atlases: BakedShapes, signal: AbortSignal): Promise<void> {
    for (const { bake } of levels) {
      if (bake) await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
      if (bake) this.build.bakes.set(bake, atlases.add(bake, this.input.traits));
    }
    for (const child of children) await this.uploadBakes(child, atlases, signal);
  }
}

function failForScript(cause: unknown): never {
  throw new Error('a script failed to load. Check the network, and reload the page.', { cause });
}
