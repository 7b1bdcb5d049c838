import { attributeLayout } from '../../levels/merge-meshes';
import type { Batch } from './batch';
import { Variant } from './copies-mesh';
import type { MaterialVariants } from '../material-variants';
import { PoolPage, type PoolPlace } from './pool-page';
import type { Shape } from '../shape';

/** A shape with more copies than this is instanced, which is quicker and needs no multi-draw. */
const MOST_COPIES = 3;
/** Fewer distinct shapes than this in one material are not worth a second copy of their vertices. */
const LEAST_SHAPES = 4;
const MOST_SHAPE_VERTICES = 2 ** 15;
/** Copying more in one frame would be felt. */
const VERTICES_PER_FRAME = 2 ** 15;

/** The shapes of one material, one attribute layout and one shadow setting. */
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

  /** Without multi-draw, a page takes a draw for each copy. */
  constructor(readonly hasMultiDraw: boolean) {}

  get bytes(): number {
    return [...this.pages].reduce((sum, page) => sum + page.bytes, 0);
  }

  static suits({ draw, variant, blended, count }: Batch): boolean {
    const special = variant & (Variant.mirrored | Variant.oneByOne);
    return count <= MOST_COPIES && !special && !blended && draw.poolable && draw.shape.vertices <= MOST_SHAPE_VERTICES;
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
      if (pool.pages.size === 0 && batches.length < LEAST_SHAPES) continue;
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

  private poolOf({ draw: { materials, shape }, variant }: Batch): Pool {
    let pools = this.pools.get(materials);
    if (!pools) this.pools.set(materials, (pools = new Map<number, Pool>()));
    const key = attributeLayout(shape.geometry) * 2 + (variant & Variant.receivesShadow ? 1 : 0);
    let pool = pools.get(key);
    if (!pool) pools.set(key, (pool = { pages: new Set(), places: new Map() }));
    return pool;
  }

  private addShape(pool: Pool, { draw: { materials, shape }, variant }: Batch): PoolPlace {
    let place: PoolPlace | undefined;
    for (const page of pool.pages) {
      const geometryId = place ? -1 : page.addShape(shape);
      if (geometryId >= 0) place = { page, geometryId };
    }
    if (!place) {
      const page = new PoolPage(materials, (variant & Variant.receivesShadow) !== 0, shape);
      pool.pages.add(page);
      this.pages.add(page);
      place = { page, geometryId: page.addShape(shape) };
    }
    const { page, geometryId } = place;
    pool.places.set(shape, place);
    const remove = (): void => {
      shape.onDispose.delete(remove);
      materials.onDispose.delete(remove);
      pool.places.delete(shape);
      page.removeShape(shape, geometryId);
      if (page.shapeCount > 0) return;
      pool.pages.delete(page);
      this.pages.delete(page);
      page.dispose();
    };
    shape.onDispose.add(remove);
    materials.onDispose.add(remove);
    return place;
  }
}
