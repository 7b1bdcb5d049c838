import type { Bake } from './bake';
import type { TriangleTree } from './mesh/triangle-tree';
import type { Subject } from './picture/picture-mesh';

/** What the chooser asks of a kind of bake. Orders come by rising error. */
export interface BakeOrder {
  /** Model units. */
  error: number;
  /** The source's diameter at that error. */
  sizePx: number;
  /** A bake that costs more to draw is of no use. */
  mostCost: number;
  /** Of the mesh levels at that error. Memory is weighed against what a bake saves on them. */
  meshCost: number;
  /** The source, or a level much nearer to it than `error`. */
  getReduced: () => TriangleTree;
}

/** A bake that the judge has yet to see. */
export interface Offer {
  bake: Bake;
  subject: Subject;
  /** Model units: what its texels or its surface distance allow. */
  leastError: number;
}

/** Offers bakes one at a time, the cheapest first, since the chooser stops at the first that passes. */
export type Baker = (order: BakeOrder) => Iterable<Offer>;
