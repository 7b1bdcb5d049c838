import { Group, Mesh, type Object3D, type Texture } from 'three';
import { DITHER_STEPS, Gate } from '../core/dither';
import type { Recipe } from '../worker/builder';

/** The group of one of the kit's components, which looks after what is inside it. */
export class KitGroup extends Group {}

/** The mesh of an `<LODPart>`, which adds nothing to its model's bounds. */
export class KitMesh extends Mesh {}

/** The group of a `<DitherFade>`. */
export class FadeGroup extends KitGroup {
  readonly gate = new Gate();
  isWanted = true;
  /** How much of it shows, from 0 to 1. */
  share = 1;

  setShare(share: number): this {
    this.share = share;
    this.gate.ownTo = Math.round(share * DITHER_STEPS);
    return this;
  }

  override raycast(): false | undefined {
    return this.isWanted ? undefined : false;
  }
}

/** True when it is in a `<DitherFade>` that is gone or going. */
export function isFadedOut(object: Object3D | null): boolean {
  return object !== null && ((object instanceof FadeGroup && !object.isWanted) || isFadedOut(object.parent));
}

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
