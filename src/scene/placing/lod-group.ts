import { Box3, BufferGeometry, type Intersection, type Raycaster } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import { KitGroup } from '../groups';
import { castRay } from '../picking/cast-ray';
import type { LODInstanceChange } from './instance-input';
import { measureCopies, measureNodes } from './measure-nodes';
import type { Owner } from './owner';
import type { PartMesh } from './part-mesh';
import type { LODPartStyle } from './style';

const NO_VERTICES = new BufferGeometry();

/** What a `<ScreenLOD>`'s ref points at. Its methods cause no React render. */
export class LODGroup extends KitGroup {
  /** @internal */
  declare owner: Owner | undefined;
  /** @internal Those of the `<LODPart>`s inside it. */
  declare partMeshes: Set<PartMesh> | undefined;
  /** @internal */
  declare ownVisible: boolean;

  // Suspense hides by this field, and a `static` component must hear of that without watching.
  static {
    Object.defineProperty(this.prototype, 'visible', {
      get(this: LODGroup): boolean {
        return this.ownVisible;
      },
      set(this: LODGroup, visible: boolean) {
        if (visible !== this.ownVisible && this.owner && !this.owner.world.veils.isOn) this.owner.wake();
        this.ownVisible = visible;
      },
    });
  }

  /** @internal `Box3.setFromObject`, and so drei's `Bounds`, takes the `boundingBox` of an object that has a geometry. */
  get geometry(): BufferGeometry | undefined {
    const source = this.owner?.source;
    return source?.tiles || source?.template?.isMounted === false ? NO_VERTICES : undefined;
  }

  /** @internal */
  get boundingBox(): Box3 | undefined {
    if (!this.geometry) return undefined;
    const { source, instances } = this.owner!;
    return measureCopies(source!.tiles?.bounds ?? measureNodes(source!.template!.nodes, null, new Box3()), instances);
  }

  /** Moves, turns, scales or colours one of the `instances`, by its `id` or else its index. */
  setInstance(id: string | number, change: LODInstanceChange): void {
    if (!this.owner?.instances) throw new Error('r3f-lod: setInstance needs a <ScreenLOD> that has instances.');
    this.owner.instances.change(id, change);
    this.owner.wake();
  }

  /** Styles a part and all under it; null takes its style away. */
  setPart(id: string, style: LODPartStyle | null): void {
    this.owner?.styles.set(id, style);
    this.owner?.wake();
  }

  /** Parents first. Empty until the model has loaded. */
  getParts(): readonly LODPartInfo[] {
    return (this.owner?.source?.tiles ?? this.owner?.partTable)?.parts ?? [];
  }

  /** A part's bounds in world space, in the first instance if there are several. Empty for an unknown id. */
  getPartBounds(id: string, target = new Box3()): Box3 {
    const { owner } = this;
    this.updateWorldMatrix(true, false);
    if (owner?.source?.tiles) return owner.source.tiles.measurePart(id, target);
    return owner?.partTable ? measureNodes(owner.partTable.drawablesOf(id), owner, target) : target.makeEmpty();
  }

  override raycast(raycaster: Raycaster, hits: Intersection[]): false | undefined {
    return this.owner && castRay(this.owner, raycaster, hits);
  }
}
