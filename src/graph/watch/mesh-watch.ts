import { InstancedMesh, LineSegments, Mesh, SkinnedMesh, type Box3, type Material, type Object3D } from 'three';
import { Snapshot } from '../../core/snapshot';
import { Unrest } from '../../core/unrest';
import { isOnGpuOnly } from './attributes';
import { Change } from './change';
import type { GeometryWatch } from './geometry-watch';
import type { MaterialWatch } from './material-watch';
import type { Watches } from './watches';

/** A run of a mesh's triangles with one material, in indices, or in vertices when there is no index. */
export interface Run {
  start: number;
  count: number;
  material: MaterialWatch;
}

/** The refusal of a mesh that three draws with the kit's levels. */
export const IS_DEFORMED = 'it is skinned or morphed';

/** That of one which draws nothing, and so is not left to three either. */
export const IS_EMPTY = 'it is empty';

const STOCK_CLASSES = new Set<unknown>([Mesh, InstancedMesh, SkinnedMesh, LineSegments]);

/** What the kit knows of one of the user's meshes, its transform aside. */
export class MeshWatch {
  /** Why it is left for three to draw; null when a batch can draw it. */
  refusal: string | null = null;
  runs: Run[] = [];
  /** These two are set once its geometry has been hashed. */
  geometryKey: number | null = null;
  isFlat = false;
  /** Set when its geometry turns out to be broken. */
  fault: string | null = null;
  /** Round the present pose of a skinned or morphed mesh that has levels, in its own space. */
  posedBounds: Box3 | null = null;

  private geometry!: GeometryWatch;
  private geometryVersion = -1;
  private material!: Material | Material[];
  private materials: MaterialWatch[] = [];
  /** A sum of numbers that only rise. */
  private materialVersions = 0;
  private switches = 0;
  /** Of its own instances, and of the groups for its list of materials. Most meshes have neither. */
  private layout: Snapshot | null = null;
  private unrest: Unrest | null = null;

  /** `isMounted` when three would draw the mesh itself. */
  constructor(
    readonly mesh: Mesh,
    private readonly isMounted: boolean,
    private readonly watches: Watches,
  ) {
    this.examine();
  }

  get triangles(): number {
    return this.runs.reduce((sum, run) => sum + run.count / 3, 0);
  }

  get isLines(): boolean {
    return 'isLineSegments' in this.mesh;
  }

  get isDeformed(): boolean {
    return 'isSkinnedMesh' in this.mesh || !!this.mesh.morphTargetInfluences?.length;
  }

  /** Returns bits of `Change`. */
  poll(thorough: boolean): number {
    const { mesh, geometry, material } = this;
    const hasNewLayout = this.layout !== null && this.followLayout();
    const isSame =
      mesh.geometry === geometry.geometry &&
      mesh.material === material &&
      (!this.layout || watchesAll(this.materials, material)) &&
      this.readSwitches() === this.switches &&
      geometry.poll() === this.geometryVersion &&
      this.pollMaterials(thorough) === this.materialVersions;
    return isSame && !hasNewLayout && !thorough ? 0 : this.examine(hasNewLayout);
  }

  dispose(): void {
    for (const watch of this.materials) this.watches.materials.release(watch);
  }

  private examine(hasNewLayout = false): number {
    const { mesh, watches, geometry: known } = this;
    const swapped = !watchesAll(this.materials, (this.material = mesh.material));
    if (swapped) this.swapMaterials();
    const materialVersions = this.pollMaterials(false);
    const switches = this.readSwitches();
    let change =
      swapped || materialVersions !== this.materialVersions || switches !== this.switches ? Change.material : 0;
    this.materialVersions = materialVersions;
    this.switches = switches;

    if (mesh.geometry !== known?.geometry) this.geometry = watches.findGeometry(mesh.geometry);
    const geometryVersion = this.geometry.poll();
    if (this.followLayout() || hasNewLayout || this.geometry !== known || geometryVersion !== this.geometryVersion) {
      if (known) (this.unrest ??= new Unrest()).note(watches.clock.now);
      this.geometryVersion = geometryVersion;
      this.geometryKey = this.fault = null;
      change |= Change.shape;
    }
    if (swapped || change & Change.shape) this.runs = this.listRuns();
    const refusal = this.refuse();
    if (refusal !== this.refusal) change |= Change.shape;
    if ((refusal === IS_EMPTY) !== (this.refusal === IS_EMPTY)) change |= Change.emptiness;
    this.refusal = refusal;
    return change;
  }

  private swapMaterials(): void {
    const known = this.materials;
    const given = [this.material].flat().filter(Boolean);
    this.materials = shareList(given.map((each) => this.watches.acquireMaterial(each)));
    for (const watch of known) this.watches.materials.release(watch);
  }

  private pollMaterials(thorough: boolean): number {
    let versions = 0;
    for (let at = 0; at < this.materials.length; at++) {
      this.materials[at].poll(thorough);
      versions += this.materials[at].version;
    }
    return versions;
  }

  private readSwitches(): number {
    const { castShadow, receiveShadow, layers } = this.mesh;
    return (castShadow ? 1 : 0) + (receiveShadow ? 2 : 0) + (layers.mask === 1 ? 4 : 0);
  }

  /** Tells whether it has changed. */
  private followLayout(): boolean {
    const { geometry, material, count, instanceMatrix, instanceColor } = this.mesh as InstancedMesh;
    const isList = Array.isArray(material);
    if (!instanceMatrix && !isList && !this.layout) return false;
    const layout = (this.layout ??= new Snapshot());
    layout
      .note(count)
      .note(instanceMatrix)
      .note(instanceMatrix?.version)
      .note(instanceColor)
      .note(instanceColor?.version);
    for (let at = 0; isList && at < geometry.groups.length; at++) {
      const group = geometry.groups[at];
      layout
        .note(group.start)
        .note(group.count)
        .note(group.materialIndex)
        .note(!material[group.materialIndex ?? 0]);
    }
    return layout.end();
  }

  private listRuns(): Run[] {
    const { geometry, material } = this.mesh;
    const { drawRange, index, attributes } = geometry;
    const end = Math.min(drawRange.start + drawRange.count, (index ?? attributes.position)?.count ?? 0);
    const corners = this.isLines ? 2 : 3;
    const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: Infinity, materialIndex: 0 }];
    return groups.flatMap((group) => {
      const start = Math.max(group.start, drawRange.start);
      const count = Math.floor((Math.min(group.start + group.count, end) - start) / corners) * corners;
      const source = Array.isArray(material) ? material[group.materialIndex ?? 0] : material;
      const watch = this.materials.find((each) => each.material === source);
      return watch && count > 0 ? [{ start, count, material: watch }] : [];
    });
  }

  private refuse(): string | null {
    const { mesh, materials } = this;
    const { geometry } = mesh;
    if (this.fault) return this.fault;
    if (!STOCK_CLASSES.has(mesh.constructor)) return 'it is a special kind of mesh';
    if ('isInstancedBufferGeometry' in geometry) return 'its geometry is instanced by a shader';
    if (isOnGpuOnly(geometry)) return 'its vertices are on the GPU only';
    if (hasRenderHook(mesh)) return 'it has a render hook';
    if (mesh.customDepthMaterial || mesh.customDistanceMaterial) return 'it has a shadow material of its own';
    if (this.runs.length === 0 || !geometry.attributes.position) return IS_EMPTY;
    if (this.unrest?.isRestless(this.watches.clock.now)) return 'its geometry keeps changing';
    if (materials.length > 1 && (mesh as InstancedMesh).instanceColor) return 'it tints several materials';
    for (let at = 0; at < materials.length; at++) if (materials[at].refusal) return materials[at].refusal;
    // A batch draws lines or triangles by its material.
    for (let at = 0; at < materials.length; at++)
      if ('isLineBasicMaterial' in materials[at].material !== this.isLines)
        return 'its material is for another kind of object';
    if (this.isLines && this.isDeformed) return 'it is a morphed line';
    if (this.isDeformed) return 'isInstancedMesh' in mesh ? 'its instances have morph targets' : IS_DEFORMED;
    if (mesh.renderOrder !== 0 || (this.isMounted && groupOrderOf(mesh) !== 0)) return 'it has a renderOrder';
    if (mesh.layers.mask !== 1) return 'it is on other layers';
    if (this.isMounted && !mesh.frustumCulled) return 'frustumCulled is off';
    return null;
  }
}

/** three sorts first by the `renderOrder` of the nearest group. */
function groupOrderOf({ parent }: Object3D): number {
  return !parent ? 0 : 'isGroup' in parent ? parent.renderOrder : groupOrderOf(parent);
}

function hasRenderHook({ onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow }: Mesh): boolean {
  const stock = Mesh.prototype;
  const hasViewHook = onBeforeRender !== stock.onBeforeRender || onAfterRender !== stock.onAfterRender;
  return hasViewHook || onBeforeShadow !== stock.onBeforeShadow || onAfterShadow !== stock.onAfterShadow;
}

/** True when `known` watches just these materials. */
function watchesAll(known: readonly MaterialWatch[], material: Material | Material[]): boolean {
  if (!Array.isArray(material)) return known.length === 1 && material === known[0].material;
  let count = 0;
  for (let at = 0; at < material.length; at++)
    if (material[at] && material[at] !== known[count++]?.material) return false;
  return count === known.length;
}

const sharedLists = new WeakMap<object, object[]>();

/** An equal list that other meshes already have, if there is one, so that polling them finds it in the cache. */
function shareList<Item extends object>(list: Item[]): Item[] {
  const known = sharedLists.get(list[0]);
  if (known?.length === list.length && list.every((item, at) => item === known[at])) return known as Item[];
  if (list.length > 0) sharedLists.set(list[0], list);
  return list;
}
