import { Box3, BufferGeometry, Float32BufferAttribute, type Intersection, type Raycaster } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import { KitGroup } from '../../graph/groups';
import type { LODPartStyle } from '../../style/style';
import type { LODInstanceChange } from './instance-input';

const corners = new WeakMap<LODGroup, BufferGeometry>();

/** @internal What a group asks of its component's handle. */
export interface GroupHandle {
  readonly parts: readonly LODPartInfo[];
  /** True when it shows a model that is not among the group's children. */
  readonly showsCopies: boolean;
  measureCopies(): Box3;
  measurePart(id: string, target: Box3): Box3;
  setInstance(id: string | number, change: LODInstanceChange): void;
  setPart(id: string, style: LODPartStyle | null): void;
  noteVisibility(): void;
  raycast(raycaster: Raycaster, hits: Intersection[]): false | undefined;
  /** For a hit that R3F found by itself. Undefined when the object is not of its model. */
  acceptHit(hit: Intersection): boolean | undefined;
}

/** What a `<ScreenLOD>`'s ref points at. Its methods cause no React render. */
export class LODGroup extends KitGroup {
  /** @internal A clone has none. */
  declare handle: GroupHandle | undefined;
  /** @internal */
  declare ownVisible: boolean;

  // Suspense hides by this field, and a `static` component must hear of that without watching.
  static {
    Object.defineProperty(this.prototype, 'visible', {
      get(this: LODGroup): boolean {
        return this.ownVisible;
      },
      set(this: LODGroup, visible: boolean) {
        if (visible !== this.ownVisible) this.handle?.noteVisibility();
        this.ownVisible = visible;
      },
    });
  }

  /** @internal `Box3.setFromObject`, and so drei's `Bounds`, takes the `boundingBox` of an object that has a geometry. */
  get geometry(): BufferGeometry | undefined {
    if (!this.handle?.showsCopies) return undefined;
    if (!corners.has(this))
      corners.set(
        this,
        createCorners(() => this.boundingBox ?? new Box3()),
      );
    return corners.get(this);
  }

  /** @internal */
  get boundingBox(): Box3 | undefined {
    return this.handle?.showsCopies ? this.handle.measureCopies() : undefined;
  }

  /** Moves, turns, scales or colours one of the `instances`, by its `id` or else its index. */
  setInstance(id: string | number, change: LODInstanceChange): void {
    this.handle?.setInstance(id, change);
  }

  /** Styles a part and all under it; null takes its style away. */
  setPart(id: string, style: LODPartStyle | null): void {
    this.handle?.setPart(id, style);
  }

  /** Parents first. Empty until the model has loaded. */
  getParts(): readonly LODPartInfo[] {
    return this.handle?.parts ?? [];
  }

  /** A part's bounds in world space, in the first instance if there are several. Empty for an unknown id. */
  getPartBounds(id: string, target = new Box3()): Box3 {
    this.updateWorldMatrix(true, false);
    return this.handle?.measurePart(id, target) ?? target.makeEmpty();
  }

  override raycast(raycaster: Raycaster, hits: Intersection[]): false | undefined {
    return this.handle?.raycast(raycaster, hits);
  }
}

/** The corners of a box, which is measured only for those who read the positions. */
function createCorners(measure: () => Box3): BufferGeometry {
  const geometry = new BufferGeometry();
  const get = (): Float32BufferAttribute => {
    const box = measure();
    const sides = box.isEmpty() ? [] : [box.min, box.max];
    return new Float32BufferAttribute(
      sides.flatMap(({ x }) => sides.flatMap(({ y }) => sides.flatMap(({ z }) => [x, y, z]))),
      3,
    );
  };
  Object.defineProperty(geometry.attributes, 'position', { get });
  return geometry;
}
