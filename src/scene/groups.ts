import { Group, type Texture } from 'three';
import type { Recipe } from '../worker/builder';

/** The group of one of the kit's components, which looks after what is inside it. */
export class KitGroup extends Group {}

/** Holds an authored level that may still be loading, which it is while it shows nothing. */
export class LevelGroup extends Group {
  get isLoading(): boolean {
    return !this.children.some((child) => child.visible);
  }
}

/** How an `<Imposter>` draws its model: as an impostor, or as a ready picture on a square of side 1. */
export type Disguise = Extract<Recipe, { kind: 'impostor' }> | { kind: 'billboard'; map: Texture };

/** Holds the model of an `<Imposter>`. */
export class ImposterGroup extends Group {
  constructor(readonly disguise: Disguise = { kind: 'impostor' }) {
    super();
  }
}
