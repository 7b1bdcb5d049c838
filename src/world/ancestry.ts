import type { Object3D } from 'three';
import type { Gate } from '../core/dither';
import { Bypass } from './bypass';
import type { Overrides } from '../style/overrides';
import { followMatrix, unknownPose } from '../graph/watch/pose-watch';

/** What one object hands down to the components directly inside it. It is compared once for all of them. */
export class Ancestor {
  isShown = true;
  gate: Gate | null = null;
  /** Told when any of it changes. */
  readonly heirs = new Set<() => void>();
  private readonly pose = unknownPose();

  readonly bypass: Bypass;

  constructor(readonly object: Object3D) {
    this.bypass = new Bypass(object);
  }

  poll(overrides: Overrides): void {
    let isShown = true;
    for (let object: Object3D | null = this.object; object; object = object.parent) isShown &&= object.visible;
    const gate = overrides.gateWithin(this.object);
    const hasMoved = followMatrix(this.pose, this.object.matrixWorld);
    if (!hasMoved && isShown === this.isShown && gate === this.gate) return;
    this.isShown = isShown;
    this.gate = gate;
    for (const tell of this.heirs) tell();
  }
}

/** The parents of a world's components. */
export class Ancestry {
  private readonly ancestors = new Map<Object3D, Ancestor>();

  constructor(readonly overrides: Overrides) {}

  join(object: Object3D, heir: () => void): Ancestor {
    let ancestor = this.ancestors.get(object);
    if (!ancestor) this.ancestors.set(object, (ancestor = new Ancestor(object)));
    if (ancestor.heirs.size === 0) ancestor.poll(this.overrides);
    ancestor.heirs.add(heir);
    return ancestor;
  }

  leave(ancestor: Ancestor, heir: () => void): void {
    ancestor.heirs.delete(heir);
    if (ancestor.heirs.size === 0) this.ancestors.delete(ancestor.object);
  }

  poll(): void {
    this.ancestors.forEach(this.pollOne);
  }

  /** Call `closeBypasses` as soon as three has walked the world. */
  openBypasses(): void {
    this.ancestors.forEach(openBypass);
  }

  closeBypasses(): void {
    this.ancestors.forEach(closeBypass);
  }

  private readonly pollOne = (ancestor: Ancestor): void => ancestor.poll(this.overrides);
}

const openBypass = ({ bypass }: Ancestor): void => bypass.open();
const closeBypass = ({ bypass }: Ancestor): void => bypass.close();
