import { Matrix4, Object3D, type SpotLight } from 'three';
import type { Gate } from '../../core/dither';
import type { LODPartInfo } from '../../core/part-info';
import type { Graph } from '../../graph/graph';
import type { NodeWatch } from '../../graph/watch/node-watch';
import { FixedGroup } from '../../render/fixed-group';
import { LiveCopies, ownPlace } from '../../render/internals';
import type { Overrides } from '../../style/overrides';
import { NO_STYLE } from '../../style/style';
import type { Component } from '../handle/component';

/** Having three draw one copy of a mesh for a few frames takes about as long as merging this many triangles. */
const TRIANGLES_PER_COPY = 500;

const copyMatrix = new Matrix4();
const nodeMatrix = new Matrix4();

/** What three draws of one component's graph: the mounted things themselves, or a copy of the others for each instance. */
export class LooseThings {
  nodes: NodeWatch[] = [];
  private container: FixedGroup | undefined;
  private copies: Map<NodeWatch, LiveCopies<Object3D>> | undefined;
  private readonly overridden: Object3D[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly component: Component,
    private readonly overrides: Overrides,
  ) {}

  /** Call first. Meshes that are being merged must show meanwhile: where copying them would take longer, this merges them now. */
  avoidHole(): void {
    const { graph, component } = this;
    if (!graph.isPlanning || graph.isMounted) return;
    // For a file, the first merge is part of loading it.
    const isLoading = !!component.props.src && !graph.hasBeenPlanned;
    if (!isLoading && !this.isWorthCopying(graph.listLoose())) graph.finishPlanning();
  }

  /** Call when the graph's layout, or the number of instances, has changed. */
  follow(): void {
    const { graph } = this;
    const isUnmerged = graph.isPlanning && !graph.isMounted;
    const nodes = graph.listLoose();
    this.nodes = isUnmerged && !this.isWorthCopying(nodes) ? nodes.filter(({ mesh }) => !mesh || mesh.refusal) : nodes;
    if (!graph.isMounted) this.copy(this.nodes);
  }

  /** What three draws for a node, by instance. */
  objectsOf(node: NodeWatch): readonly Object3D[] {
    return this.copies?.get(node)?.copies ?? [node.object];
  }

  /** Moves the copies to where their sources would be. */
  place(): void {
    const { component } = this;
    if (!this.copies) return;
    // Skinning reads the bones' world matrices, which nobody else updates in a graph that is not mounted.
    if (this.nodes.some(({ object }) => 'isSkinnedMesh' in object)) this.graph.root.object.updateMatrixWorld(true);
    for (const [node, { copies }] of this.copies) {
      const { target } = node.object as Partial<SpotLight>;
      node.matrixTo(null, nodeMatrix);
      copies.forEach((copy, instance) => {
        copy.matrixWorld.multiplyMatrices(component.getCopyMatrix(instance, copyMatrix), nodeMatrix);
        copy.visible = node.isShown;
        if (!('isLight' in copy)) followShadows(copy, node.object, component.group);
        if (target?.parent === node.object)
          (copy as SpotLight).target.matrixWorld.multiplyMatrices(copy.matrixWorld, target.matrix);
      });
    }
  }

  /** Puts them in their styles, and behind the gates of their authored levels. */
  override(
    partOf: (node: NodeWatch) => LODPartInfo | null,
    gateOf: (node: NodeWatch, instance: number) => Gate | null,
  ): void {
    const { component } = this;
    this.removeOverrides();
    for (const node of this.nodes) {
      this.objectsOf(node).forEach((object, instance) => {
        const style = component.styleOf(component.styles.size > 0 ? partOf(node) : null, instance);
        const isPlain = style.drawsAs(NO_STYLE);
        const gate = gateOf(node, instance);
        if (gate) gate.parent = component.gate;
        if (isPlain && !gate) return;
        this.overrides.set(object, { gate, style: isPlain ? null : style });
        this.overridden.push(object);
      });
    }
  }

  dispose(): void {
    this.removeOverrides();
    this.copy((this.nodes = []));
  }

  private isWorthCopying(nodes: readonly NodeWatch[]): boolean {
    const unmerged = nodes.filter(({ mesh }) => mesh && !mesh.refusal);
    const triangles = unmerged.reduce((sum, { mesh }) => sum + mesh!.triangles, 0);
    return unmerged.length * this.component.copyCount * this.graph.users.size * TRIANGLES_PER_COPY <= triangles;
  }

  private copy(nodes: readonly NodeWatch[]): void {
    const { copies: known, component } = this;
    const { liveCopies } = this.overrides;
    if (!known && nodes.length === 0) return;
    const container = (this.container ??= new FixedGroup());
    known?.forEach((live) => liveCopies.delete(live));
    this.copies = new Map(nodes.map((node) => [node, known?.get(node) ?? new LiveCopies(node.object)]));
    for (const live of this.copies.values()) {
      live.truncate(component.copyCount);
      while (live.copies.length < component.copyCount) addCopy(live, container);
      liveCopies.add(live);
    }
    container.children = [...this.copies.values()].flatMap(({ copies }) => copies);
    if (container.children.length === 0) container.removeFromParent();
    else if (!container.parent) component.group.add(container);
  }

  private removeOverrides(): void {
    for (const object of this.overridden.splice(0)) this.overrides.set(object, null);
  }
}

/** A component's shadow flags add to those of its meshes. */
export function followShadows(copy: Object3D, source: Object3D, group: Object3D): void {
  copy.castShadow = source.castShadow || group.castShadow;
  copy.receiveShadow = source.receiveShadow || group.receiveShadow;
}

function addCopy(live: LiveCopies<Object3D>, parent: Object3D): void {
  const { source } = live;
  const hasOwnTarget = (source as Partial<SpotLight>).target?.parent === source;
  const own =
    'isLight' in source ? hasOwnTarget && { target: new Object3D() } : { castShadow: false, receiveShadow: false };
  live.add({ ...ownPlace(parent), visible: true, ...own });
}
