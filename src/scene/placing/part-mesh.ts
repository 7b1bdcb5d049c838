import { Matrix4, Mesh, MeshBasicMaterial, type Object3D } from 'three';
import { Hasher } from '../../core/hasher';
import type { NodeWatch } from '../watch/node-watch';
import type { LODGroup } from './lod-group';
import type { Owner } from './owner';
import { joinPartShape } from './part-shape';
import { createStandIn, StandInGroup } from './stand-in';
import { NO_STYLE, Style } from './style';

export interface PartRequest {
  id: string;
  instanceId: string | number | undefined;
  /** True when it cannot be among the component's children, and goes beside the component. */
  standsOutside: boolean;
}

const UNSEEN = new MeshBasicMaterial({ visible: false });
const copyMatrix = new Matrix4();
const nodeMatrix = new Matrix4();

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
  private shapeKey: number | null = null;
  private owner: Owner | null = null;

  /** `onShape` gets a new key for each new geometry, and null while there is none. */
  constructor(private readonly onShape: (key: string | null) => void) {
    super(undefined, UNSEEN);
    this.add(this.container);
  }

  /** Returns what undoes it. */
  join(group: LODGroup, request: PartRequest): () => void {
    this.request = request;
    (group.partMeshes ??= new Set()).add(this);
    group.owner?.wake();
    return () => {
      group.partMeshes!.delete(this);
      group.owner?.wake();
      this.followShape([]);
      if (request.standsOutside) this.removeFromParent();
    };
  }

  follow(owner: Owner): void {
    const { id, instanceId, standsOutside } = this.request;
    const copy = instanceId === undefined ? 0 : (owner.instances?.find(instanceId) ?? -1);
    const nodes = copy >= 0 && copy < owner.copyCount ? findFinestMeshes(owner, id) : [];
    this.followShape(nodes);
    this.owner = owner;
    if (standsOutside && this.parent !== owner.group.parent) owner.group.parent?.add(this);
    this.visible = false;
    if (nodes.length === 0) return;

    owner.getCopyMatrix(copy, copyMatrix);
    this.matrixWorld.multiplyMatrices(copyMatrix, nodes[0].matrixTo(null, nodeMatrix)).multiply(this.offset);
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

  /** The component picks among its meshes itself. */
  override raycast(): false {
    return false;
  }

  private followShape(nodes: NodeWatch[]): void {
    const key = nodes.length > 0 ? hashShapes(nodes) : null;
    if (key === this.shapeKey && nodes.every((node) => this.standIns.has(node))) return;
    this.shapeKey = key;
    for (const standIn of this.standIns.values()) this.owner?.world.veils.remove(standIn);
    this.standIns = new Map(nodes.map((node) => [node, createStandIn(node.object, this.container)]));
    this.container.children = [...this.standIns.values()];
    for (const standIn of this.container.children) standIn.layers = this.layers;
    this.geometry.dispose();
    // The last geometry stays for children that have yet to unmount.
    if (key !== null) this.geometry = joinPartShape(nodes, this.offset);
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

function hashShapes(nodes: NodeWatch[]): number {
  const hasher = new Hasher();
  for (const { mesh } of nodes) hasher.add(mesh!.mesh.geometry.id).add(mesh!.triangles);
  return hasher.digest();
}
