import { DITHER_STEPS, Gate, moveShare } from '../core/dither';
import { KitGroup } from './groups';
import type { Veils } from './veils';
import type { World } from './world';

/** The group of a `<DitherFade>`. */
export class Dissolve extends KitGroup {
  readonly gate = new Gate();
  isWanted = true;
  /** How much of it shows, from 0 to 1. */
  share = 1;

  /** Jumps to a share. */
  start(share: number): this {
    this.share = share;
    this.gate.ownTo = Math.round(share * DITHER_STEPS);
    return this;
  }

  get isMoving(): boolean {
    return this.share !== Number(this.isWanted);
  }

  /** Tells whether anything inside it looks different now. */
  advance(seconds: number, worldDuration: number, veils: Veils): boolean {
    const { gate } = this;
    const { parent, ownTo } = gate;
    gate.parent = veils.outerGateOf(this);
    for (let above = this.parent; above && !gate.parent; above = above.parent) {
      gate.parent = veils.fadeOf(above) ?? veils.outerGateOf(above);
    }
    this.start(moveShare(this.share, this.isWanted, seconds, gate.duration ?? worldDuration));
    return gate.ownTo !== ownTo || gate.parent !== parent;
  }

  override raycast(): false | undefined {
    return this.isWanted ? undefined : false;
  }
}

/** A world's `<DitherFade>`s. */
export class Dissolves extends Set<Dissolve> {
  isMoving = false;

  constructor(private readonly world: World) {
    super();
  }

  advance(seconds: number): void {
    this.isMoving = false;
    if (this.size === 0) return;
    const { views, veils, population } = this.world;
    for (const dissolve of this) {
      if (dissolve.advance(seconds, views.settings.fadeDuration, veils)) population.version++;
      this.isMoving ||= dissolve.isMoving;
    }
  }
}
