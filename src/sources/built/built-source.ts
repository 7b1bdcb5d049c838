import type { Ray } from 'three';
import type { Slot } from '../../graph/merge';
import type { Model } from '../../graph/model';
import type { Level } from '../../levels/level-tree';
import { PartIndex } from '../../picking/part-index';
import type { RayTarget } from '../../picking/ray-target';
import type { DrawOptions } from '../../render/draw';
import type { BaseMaterial } from '../../render/mesh-materials';
import type { LevelContent, LevelSource, SourceLevel, SourceRegion } from '../level-source';
import type { Build } from './build';

/** Each is made when a ray first meets its model. */
const partIndexes = new WeakMap<Model, PartIndex>();

/** A finished build in one set of materials. Its crowd's colours are one for each slot, and then that of the bakes. */
export class BuiltSource implements LevelSource {
  readonly root: SourceRegion;
  readonly hasBakes: boolean;
  readonly isProvisional: boolean;
  readonly lostParts: Uint32Array;
  private readonly slots: (DrawOptions & { material: BaseMaterial })[];

  constructor(
    private readonly model: Model,
    private readonly build: Build,
    slots: readonly Slot[],
    state: Pick<LevelSource, 'hasBakes' | 'isProvisional' | 'lostParts'>,
    readonly dispose: () => void,
  ) {
    this.root = build.root!;
    ({ hasBakes: this.hasBakes, isProvisional: this.isProvisional, lostParts: this.lostParts } = state);
    this.slots = slots.map((slot, at) => ({ ...slot, material: slot.material.toBase(), slot: at, poolable: true }));
  }

  request(level: SourceLevel): LevelContent {
    const { build, slots } = this;
    const { primitives, bake, walls } = level as Level;
    const castShadow = slots.some((slot) => slot.castShadow);
    const receiveShadow = slots.some((slot) => slot.receiveShadow);
    const isFlat = bake?.kind === 'proxy' && slots.every((slot) => slot.isFlat);
    return {
      meshes: primitives.map((primitive) => ({
        ...slots[primitive.material],
        primitive,
        shape: build.shapeOf(primitive),
      })),
      bake: bake
        ? { ...build.bakes.get(bake)!, slot: slots.length, castShadow, receiveShadow, isFlat, poolable: true }
        : null,
      walls,
      weight: build.weight,
    };
  }

  raycast(ray: Ray): RayTarget[] {
    const { model } = this;
    if (!partIndexes.has(model)) partIndexes.set(model, new PartIndex(model.primitives));
    return partIndexes.get(model)!.raycast(ray);
  }
}
