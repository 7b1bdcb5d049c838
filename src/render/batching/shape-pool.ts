import { attributeLayout } from '../../levels/merge-meshes';
import type { Batch } from './batch';
import { Variant } from './copies-mesh';
import type { MaterialVariants } from '../material-variants';
import { PoolPage, type PoolPlace } from './pool-page';
import type { Shape } from '../shape';

/** A shape with more copies than this is instanced, which is quicker. Copies that must keep an order gain more from a page. */
const MOST_COPIES = 16;
const MOST_ORDERED_COPIES = 512;
/** One shape alone is not worth a second copy of its vertices. */
const LEAST_SHAPES = 2;
const MOST_SHAPE_VERTICES = 2 ** 15;
/** Copying more in one frame would be felt. */
const VERTICES_PER_FRAME = 2 ** 15;

/** The shapes of one material and one attribute layout. */
interface Pool {
  readonly pages: Set<PoolPage>;
  readonly places: Map<Shape, PoolPlace>;
}

/** Gathers distinct shapes that share a material into pages, so that they take one draw call. */
export class ShapePools {
  private readonly pools = new WeakMap<MaterialVariants, Map<number, Pool>>();
  private readonly pages = new Set<PoolPage>();
  /** Those with too few peers stay on, until one more comes. */
  private readonly applicants = new Set<Batch>();
  private hasNewApplicants = false;
  /** True when `admit` ran out of time. */
  hasBacklog = false;

  /** Rises when shapes may have moved in their pages. */
  version = 0;

  /** Without multi-draw, a page would take a draw for each copy. */
  constructor(private readonly hasMultiDraw: boolean) {}

  get bytes(): number {
    return [...this.pages].reduce((sum, page) => sum + page.bytes, 0);
  }

  suits({ draw, variant, count }: Batch): boolean {
    const special = variant & (Variant.mirrored | Variant.oneByOne);
    const mostCopies = !this.hasMultiDraw ? 0 : draw.isBlended || draw.isFlat ? MOST_ORDERED_COPIES : MOST_COPIES;
    return count <= mostCopies && !special && draw.poolable && draw.shape.vertices <= MOST_SHAPE_VERTICES;
  }

  /** Asks for a place. It is given by `admit`, as a page cannot change during a render. */
  apply(batch: Batch): void {
    this.hasNewApplicants ||= !this.applicants.has(batch);
    this.applicants.add(batch);
  }

  /** Lets go of batches, after models have been freed. Those still in use apply again. */
  trim(): void {
    this.applicants.clear();
  }

  admit(): void {
    if (!this.hasNewApplicants && !this.hasBacklog) return;
    this.hasNewApplicants = this.hasBacklog = false;
    const waiting = new Map<Pool, Batch[]>();
    for (const batch of this.applicants) {
      if (batch.isDisposed) this.applicants.delete(batch);
      else if (!waiting.get(this.poolOf(batch))?.push(batch)) waiting.set(this.poolOf(batch), [batch]);
    }

    let vertices = 0;
    for (const [pool, batches] of waiting) {
      if (pool.pages.size === 0 && new Set(batches.map(({ draw }) => draw.shape)).size < LEAST_SHAPES) continue;
      for (const batch of batches) {
        const { shape } = batch.draw;
        const known = pool.places.get(shape);
        if (!known && (vertices += shape.vertices) > VERTICES_PER_FRAME) this.hasBacklog = true;
        else {
          batch.place = known ?? this.addShape(pool, batch);
          this.applicants.delete(batch);
        }
      }
    }
  }

  private poolOf({ draw: { materials, shape } }: Batch): Pool {
    let pools = this.pools.get(materials);
    if (!pools) this.pools.set(materials, (pools = new Map<number, Pool>()));
    const key = attributeLayout(shape.geometry);
    let pool = pools.get(key);
    if (!pool) pools.set(key, (pool = { pages: new Set(), places: new Map() }));
    return pool;
  }

  private addShape(pool: Pool, { draw: { materials, shape } }: Batch): PoolPlace {
    let found: PoolPlace | null = null;
    for (const page of pool.pages) found ??= page.addShape(shape);
    const place = found ?? new PoolPage(materials, shape).addShape(shape)!;
    const { page } = place;
    pool.pages.add(page);
    this.pages.add(page);
    this.version++;
    pool.places.set(shape, place);
    const remove = (): void => {
      shape.onDispose.delete(remove);
      materials.onDispose.delete(remove);
      pool.places.delete(shape);
      page.removeShape(shape, place);
      if (page.places.size > 0) return;
      pool.pages.delete(page);
      this.pages.delete(page);
      page.dispose();
    };
    shape.onDispose.add(remove);
    materials.onDispose.add(remove);
    return place;
  }
}
