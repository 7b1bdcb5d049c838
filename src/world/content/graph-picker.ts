import { InstancedMesh, Matrix4, Mesh, Sphere, type Intersection, type Object3D, type Raycaster } from 'three';
import { familyOf } from '../../core/level-names';
import type { Graph } from '../../graph/graph';
import { PartTable } from '../../graph/part-table';
import type { Piece } from '../../graph/piece';
import type { NodeWatch } from '../../graph/watch/node-watch';
import { HitObjects } from '../../picking/hit-objects';
import type { MeshCaster } from '../../picking/mesh-caster';
import type { RayTarget } from '../../picking/ray-target';
import type { Clipping } from '../../render/backend';
import { hasHandlers, shallowCopy } from '../../render/internals';
import type { Component } from '../handle/component';
import { describeHit, isPickable } from './hits';
import type { LooseThings } from './loose-things';
import type { PlacedPiece } from './placed-piece';

interface NodeHit {
  hit: Intersection;
  node: NodeWatch;
  instance: number;
}

const hitObjects = new HitObjects();
const matrix = new Matrix4();

/** Casts rays at the meshes of one component's graph, whatever level is drawn, so that points are exact. */
export class GraphPicker {
  constructor(
    private readonly graph: Graph,
    private readonly component: Component,
    private readonly pieces: ReadonlyMap<Piece, PlacedPiece>,
    private readonly caster: MeshCaster,
    private readonly clipping: Clipping,
  ) {}

  raycast(raycaster: Raycaster, loose: LooseThings, hits: Intersection[]): void {
    const found = [...this.pieces.values()].flatMap((placed) => this.castAtPiece(placed, raycaster));
    for (const node of loose.nodes)
      for (const [instance, object] of loose.objectsOf(node).entries())
        for (const hit of castAtLoose(object, node, raycaster)) found.push({ hit, node, instance });

    // Nearest last, as hits that share an object leave it a copy of the last of them.
    for (const { hit, node, instance } of found.sort((a, b) => b.hit.distance - a.hit.distance)) {
      if (!node.isBoundary) hit.object = node.object;
      if (!this.describe(hit, node, instance)) continue;
      if (!node.isBoundary) hit.object = this.findHitObject(node, instance);
      hits.push(hit);
    }
  }

  acceptHit(hit: Intersection): boolean | undefined {
    const node = this.table.nodeOf(hit.object);
    return node && this.graph.isMounted && this.describe(hit, node, 0);
  }

  private get table(): PartTable {
    return PartTable.of(this.graph, this.component.props.partKey);
  }

  private castAtPiece({ piece, copies }: PlacedPiece, raycaster: Raycaster): NodeHit[] {
    const found: NodeHit[] = [];
    if (!raycaster.layers.isEnabled(0)) return found;
    const castAtPart = ({ part }: RayTarget, copy: number, toWorld: Matrix4): void => {
      const merge = piece.merges[copies.levelOf(copy)];
      if (!merge?.isReady || merge.omitted.has(part)) return;
      const node = merge.members[part];
      const instance = Math.floor(copy / copies.repeats);
      const { raycast } = node.object;
      let hits: Intersection[] = [];
      if (raycast === Mesh.prototype.raycast || raycast === InstancedMesh.prototype.raycast) {
        hits = this.caster.cast(
          node.mesh!.mesh,
          piece.locate(node, matrix).premultiply(toWorld),
          raycaster,
          node.mesh!,
        );
        if (piece.repeater) for (const hit of hits) hit.instanceId = copy % copies.repeats;
      } else
        raycast.call(
          Object.create(node.object, { matrixWorld: { value: this.locate(node, instance, new Matrix4()) } }),
          raycaster,
          hits,
        );
      for (const hit of hits) found.push({ hit, node, instance });
    };
    const [first] = piece.merges;
    // A ray hits a line that it only passes near, so bounds rule out nothing.
    if (first?.isLines)
      copies.ids.forEach((_id, copy) => first.members.forEach((_node, part) => castAtPart({ part }, copy, matrix)));
    else copies.raycast(raycaster.ray, castAtPart);
    return found;
  }

  private describe(hit: Intersection, node: NodeWatch, instance: number): boolean {
    const { graph, component, table } = this;
    const { piece, level } = graph.layout.levelOf(node) ?? {};
    const isDrawnLevel = !piece || this.pieces.get(piece)?.copies.levelOf(instance) === level;
    // A hidden mesh in JSX is R3F's way to make a hit box.
    if (!isDrawnLevel || !(graph.isMounted || node.isShown)) return false;
    const part = table.partOf(node);
    if (node.isBoundary) return isPickable(component, part);
    // Each authored level has numbers of its own, which would end a hover on a switch.
    return describeHit(
      hit,
      { part, number: piece ? -1 : table.numberOf(node), instance, pointError: 0 },
      component,
      this.clipping,
    );
  }

  /**
   * The object that a hit on a node names. R3F finds handlers through its parents, and ends a hover when the next hit
   * names another. So a mesh that is not mounted has a lasting copy, and so has a part through all authored levels.
   */
  private findHitObject(node: NodeWatch, instance: number): Object3D {
    const { isMounted, layout } = this.graph;
    const { group, instances } = this.component;
    const set = layout.levelOf(node)?.piece.set;
    if (isMounted && (!set || isHandledBelow(node, set.anchor))) return node.object;
    const name = set ? `${set.levels[0].object.uuid}/${familyOf(this.table.partOf(node)?.id ?? '')}` : undefined;
    const object = hitObjects.find(
      node.object,
      isMounted ? set!.anchor.object : group,
      instances?.idAt(instance),
      name,
    );
    this.locate(node, instance, object.matrixWorld);
    return object;
  }

  private locate(node: NodeWatch, instance: number, target: Matrix4): Matrix4 {
    return this.component.getCopyMatrix(instance, target).multiply(node.matrixTo(null, matrix));
  }
}

function isHandledBelow(node: NodeWatch, top: NodeWatch): boolean {
  return node !== top && (hasHandlers(node.object) || isHandledBelow(node.parent!, top));
}

function castAtLoose(object: Object3D, { mesh, isBoundary }: NodeWatch, raycaster: Raycaster): Intersection[] {
  const boundingBox = mesh?.posedBounds;
  if (!boundingBox) return raycaster.intersectObject(object, isBoundary);
  const boundingSphere = boundingBox.getBoundingSphere(new Sphere());
  if (!raycaster.ray.intersectsSphere(boundingSphere.clone().applyMatrix4(object.matrixWorld))) return [];
  // three would test a skinned mesh against the bounds of the first pose that it saw, which a limb may have left.
  return raycaster.intersectObject(shallowCopy(object as InstancedMesh, { boundingBox, boundingSphere }), false);
}
