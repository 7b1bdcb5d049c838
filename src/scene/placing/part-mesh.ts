import { Box3, Matrix4, Mesh, MeshBasicMaterial, Vector3, type Object3D, type Skeleton } from 'three';
import { Hasher } from '../../core/hasher';
import type { NodeWatch } from '../watch/node-watch';
import type { LODGroup } from './lod-group';
import { measureNodes } from './measure-nodes';
import type { Owner } from './owner';
import type { PartRig } from './part-rig';
import type * as PartShapes from './part-shape';
import { createStandIn, StandInGroup } from './stand-in';
import { NO_STYLE, Style } from './style';

export interface PartRequest {
  id: string;
  instanceId: string | number | undefined;
  /** True when it cannot be among the component's children, and goes beside the component. */
  standsOutside: boolean;
}

const UNSEEN = new MeshBasicMaterial({ visible: false });
const nodeMatrix = new Matrix4();
const box = new Box3();
const center = new Vector3();

/**
 * The mesh of an `<LODPart>`. Its geometry is the whole part, for its children to read. It is drawn by stand-ins for
 * the part's meshes, which share its layers, so that effects that select by layer find them.
 */
export class PartMesh extends Mesh {
  override matrixAutoUpdate = false;
  override matrixWorldAutoUpdate = false;
  request!: PartRequest;
  private readonly container = new StandInGroup();
  private standIns = new Map<NodeWatch, Object3D>();
  /** From its own space to that of the part's first mesh. */
  private readonly offset = new Matrix4();
  /** From the model's space to the world's. */
  private readonly copyMatrix = new Matrix4();
  private rig: PartRig | null = null;
  private shapeKey: number | null = null;
  private owner: Owner | null = null;

  /** `onShape` gets a new key for each new geometry, and null while there is none. */
  constructor(private readonly onShape: (key: string | null) => void) {
    super(undefined, UNSEEN);
    this.add(this.container);
  }

  /** drei's `Outlines` binds to these two. */
  get skeleton(): Skeleton | undefined {
    return this.rig?.skeleton;
  }

  get bindMatrix(): Matrix4 {
    return new Matrix4();
  }

  /** Returns what undoes it. */
  join(group: LODGroup, request: PartRequest): () => void {
    this.request = request;
    (group.partMeshes ??= new Set()).add(this);
    group.owner?.wake();
    return () => {
      group.partMeshes!.delete(this);
      group.owner?.wake();
      this.followShape([], null);
      if (request.standsOutside) this.removeFromParent();
    };
  }

  follow(owner: Owner): void {
    const { id, instanceId, standsOutside } = this.request;
    const copy = instanceId === undefined ? 0 : (owner.instances?.find(instanceId) ?? -1);
    const nodes = copy >= 0 && copy < owner.copyCount ? findFinestMeshes(owner, id) : [];
    this.followShape(
      nodes,
      owner.world.partShapes.want(() => owner.group.owner?.wake()),
    );
    this.owner = owner;
    if (standsOutside && this.parent !== owner.group.parent) owner.group.parent?.add(this);
    this.visible = false;
    if (nodes.length === 0) return;

    const copyMatrix = owner.getCopyMatrix(copy, this.copyMatrix);
    this.matrixWorld.multiplyMatrices(copyMatrix, nodes[0].matrixTo(null, nodeMatrix)).multiply(this.offset);
    if (this.rig)
      this.matrixWorld.setPosition(measureNodes(nodes, null, box).getCenter(center).applyMatrix4(copyMatrix));
    this.updateMatrixWorld(true);
    for (const [node, standIn] of this.standIns) {
      const style = owner.styleOf(node, copy, new Style());
      const isShown = node.isShown && style.shownOpacity > 0;
      this.visible ||= isShown && owner.isShown;
      // What no batch can draw, three is drawing already.
      standIn.visible = isShown && !node.mesh!.refusal;
      standIn.matrixWorld.multiplyMatrices(copyMatrix, node.matrixTo(null, nodeMatrix));
      standIn.castShadow = node.object.castShadow || owner.group.castShadow;
      standIn.receiveShadow = node.object.receiveShadow || owner.group.receiveShadow;
      if (style.looksLike(NO_STYLE)) owner.world.veils.remove(standIn);
      else owner.world.veils.add(standIn, { gate: null, style });
    }
  }

  override updateMatrixWorld(force?: boolean): void {
    this.rig?.follow(this.copyMatrix);
    super.updateMatrixWorld(force);
  }

  /** The component picks among its meshes itself. */
  override raycast(): false {
    return false;
  }

  /** The stand-ins are there at once, and the geometry once `shapes` has been fetched. */
  private followShape(nodes: NodeWatch[], shapes: typeof PartShapes | null): void {
    const key = shapes && nodes.length > 0 ? hashShapes(nodes) : null;
    const isRigged = key !== null && needsRig(nodes);
    const hasStandIns = nodes.length === this.standIns.size && nodes.every((node) => this.standIns.has(node));
    if (key === this.shapeKey && isRigged === !!this.rig && hasStandIns) return;
    this.shapeKey = key;
    for (const standIn of this.standIns.values()) this.owner?.world.veils.remove(standIn);
    this.standIns = new Map(nodes.map((node) => [node, createStandIn(node.object, this.container)]));
    this.container.children = [...this.standIns.values()];
    for (const standIn of this.container.children) standIn.layers = this.layers;
    this.geometry.dispose();
    // The last geometry stays for children that have yet to unmount.
    if (key !== null) this.geometry = shapes!.joinPartShape(nodes, this.offset);
    this.rig?.skeleton.dispose();
    this.rig = isRigged ? new shapes!.PartRig(nodes, this.geometry, this.offset) : null;
    this.morphTargetInfluences = this.rig?.influences;
    // Not at once: this may be the middle of a frame.
    queueMicrotask(() => this.onShape(this.shapeKey === null ? null : this.geometry.uuid));
  }
}

/** Of authored levels, only the finest that has the part counts. */
function findFinestMeshes({ source, template, partTable }: Owner, id: string): NodeWatch[] {
  if (source?.tiles) return source.tiles.meshesOf(id);
  const meshes = partTable?.drawablesOf(id).filter(({ mesh }) => mesh?.runs.length) ?? [];
  const levels = meshes.map((node) => template!.layout.levelOf(node)?.level ?? -1);
  const finest = levels.reduce((least, level) => (level < 0 ? least : Math.min(least, level)), Infinity);
  return meshes.filter((_node, at) => levels[at] <= finest);
}

function needsRig(nodes: NodeWatch[]): boolean {
  return nodes.some((node) => node.mesh!.isDeformed || movesApart(node, nodes[0]) || movesApart(nodes[0], node));
}

/** True when a node has been moved by something that does not move the other with it. */
function movesApart(node: NodeWatch, other: NodeWatch): boolean {
  return !other.isUnder(node) && (node.isJoint || (!!node.parent && movesApart(node.parent, other)));
}

function hashShapes(nodes: NodeWatch[]): number {
  const hasher = new Hasher();
  for (const { mesh } of nodes) hasher.add(mesh!.mesh.geometry.id).add(mesh!.triangles);
  return hasher.digest();
}
