import { Box3, BufferGeometry, Matrix4, MeshBasicMaterial, Vector3, type Object3D, type Skeleton } from 'three';
import { Hasher } from '../../core/hasher';
import type { Lazy } from '../../core/scripts';
import { KitMesh } from '../../graph/groups';
import { measureNodes } from '../../graph/measure-nodes';
import type { NodeWatch } from '../../graph/watch/node-watch';
import { FixedGroup } from '../../render/fixed-group';
import { LiveCopies, ownPlace } from '../../render/internals';
import type { Overrides } from '../../style/overrides';
import { NO_STYLE } from '../../style/style';
import type { Content } from '../content/content';
import { followShadows } from '../content/loose-things';
import type { Component } from '../handle/component';
import type { PartRig } from './part-rig';
import type * as PartShapes from './part-shape';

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
 * The mesh of an `<LODPart>`. Its geometry is the whole part, for its children to read. It is drawn by copies of the
 * part's meshes, which share its layers, so that effects that select by layer find them.
 */
export class PartMesh extends KitMesh {
  override matrixAutoUpdate = false;
  override matrixWorldAutoUpdate = false;
  request!: PartRequest;
  /** The part's meshes. */
  nodes: readonly NodeWatch[] = [];
  private drawn: LiveCopies<Object3D>[] = [];
  private readonly container = new FixedGroup();
  /** From its own space to that of the part's first mesh. */
  private readonly offset = new Matrix4();
  /** From the model's space to the world's. */
  private readonly copyMatrix = new Matrix4();
  private rig: PartRig | null = null;
  private shapeKey: number | null = null;

  /** `onShape` gets a new key for each new geometry, and null while there is none. */
  constructor(
    private readonly overrides: Overrides,
    private readonly shapes: Lazy<typeof PartShapes>,
    private readonly onShape: (key: string | null) => void,
  ) {
    // Whoever walks a scene takes it that a mesh has positions.
    super(new BufferGeometry().setFromPoints([]), UNSEEN);
    this.add(this.container);
  }

  /** What three draws for it. */
  get copies(): readonly Object3D[] {
    return this.container.children;
  }

  /** drei's `Outlines` binds to these two. */
  get skeleton(): Skeleton | undefined {
    return this.rig?.skeleton;
  }

  get bindMatrix(): Matrix4 {
    return new Matrix4();
  }

  follow(component: Component, content: Content | null): void {
    const { id, instanceId, standsOutside } = this.request;
    const { group, instances } = component;
    const copy = instanceId === undefined ? 0 : (instances?.find(instanceId) ?? -1);
    const nodes = content && copy >= 0 && copy < component.copyCount ? content.listPartMeshes(id) : [];
    this.followShape(
      nodes,
      this.shapes.want(() => component.user.wake()),
    );
    if (standsOutside && this.parent !== group.parent) group.parent?.add(this);
    this.visible = false;
    if (nodes.length === 0) return;

    const copyMatrix = component.getCopyMatrix(copy, this.copyMatrix);
    this.matrixWorld.multiplyMatrices(copyMatrix, nodes[0].matrixTo(null, nodeMatrix)).multiply(this.offset);
    if (this.rig) this.matrixWorld.setPosition(measureNodes(nodes, box).getCenter(center).applyMatrix4(copyMatrix));
    this.updateMatrixWorld(true);
    const loose = new Set(content!.loose);
    nodes.forEach((node, at) => {
      const mesh = this.container.children[at];
      const style = component.styleOf(content!.partOf(node), copy);
      const isShown = node.isShown && style.shownOpacity > 0;
      this.visible ||= isShown && component.isShown;
      // What no batch draws, three is drawing already.
      mesh.visible = isShown && !loose.has(node);
      mesh.matrixWorld.multiplyMatrices(copyMatrix, node.matrixTo(null, nodeMatrix));
      followShadows(mesh, node.object, group);
      this.overrides.set(mesh, style.drawsAs(NO_STYLE) ? null : { gate: null, style });
    });
  }

  /** Call when it unmounts. */
  release(): void {
    this.followShape([], null);
    if (this.request.standsOutside) this.removeFromParent();
  }

  override updateMatrixWorld(force?: boolean): void {
    this.rig?.follow(this.copyMatrix);
    super.updateMatrixWorld(force);
  }

  /** The component picks among its meshes itself. */
  override raycast(): false {
    return false;
  }

  /** The copies are there at once, and the geometry once `shapes` has been fetched. */
  private followShape(nodes: readonly NodeWatch[], shapes: typeof PartShapes | null): void {
    const key = shapes && nodes.length > 0 ? hashShapes(nodes) : null;
    const isRigged = key !== null && needsRig(nodes);
    const hasSameNodes = nodes.length === this.nodes.length && nodes.every((node, at) => node === this.nodes[at]);
    if (key === this.shapeKey && isRigged === !!this.rig && hasSameNodes) return;
    this.shapeKey = key;
    this.copyMeshes(nodes);
    this.geometry.dispose();
    // The last geometry stays for children that have yet to unmount.
    if (key !== null) this.geometry = shapes!.joinPartShape(nodes, this.offset);
    this.rig?.skeleton.dispose();
    this.rig = isRigged ? new shapes!.PartRig(nodes, this.geometry, this.offset) : null;
    this.morphTargetInfluences = this.rig?.influences;
    // Not at once: this may be the middle of a frame.
    queueMicrotask(() => this.onShape(this.shapeKey === null ? null : this.geometry.uuid));
  }

  private copyMeshes(nodes: readonly NodeWatch[]): void {
    const { overrides, container, layers } = this;
    for (const live of this.drawn) overrides.liveCopies.delete(live);
    for (const mesh of container.children) overrides.set(mesh, null);
    this.nodes = nodes;
    this.drawn = nodes.map(({ object }) => new LiveCopies(object));
    container.children = this.drawn.map((live) => {
      overrides.liveCopies.add(live);
      return live.add({ ...ownPlace(container), layers, visible: true, castShadow: false, receiveShadow: false });
    });
  }
}

function needsRig(nodes: readonly NodeWatch[]): boolean {
  return nodes.some((node) => node.mesh!.isDeformed || movesApart(node, nodes[0]) || movesApart(nodes[0], node));
}

/** True when a node has been moved by something that does not move the other with it. */
function movesApart(node: NodeWatch, other: NodeWatch): boolean {
  return !other.isUnder(node) && (node.isJoint || (!!node.parent && movesApart(node.parent, other)));
}

function hashShapes(nodes: readonly NodeWatch[]): number {
  const hasher = new Hasher();
  for (const { mesh } of nodes) hasher.add(mesh!.mesh.geometry.id).add(mesh!.triangles);
  return hasher.digest();
}
