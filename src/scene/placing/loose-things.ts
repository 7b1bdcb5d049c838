import { Matrix4, type Object3D, type SpotLight } from 'three';
import { listMaps } from '../../render/maps/texture-alias';
import type { Template } from '../template/template';
import type { Veil } from '../veils';
import type { Run } from '../watch/mesh-watch';
import type { NodeWatch } from '../watch/node-watch';
import type { Owner } from './owner';
import { createStandIn, StandInGroup } from './stand-in';
import { NO_STYLE, Style } from './style';

/** Meshes that are still being merged get no stand-ins past this, as making them would take longer than the wait. */
const MOST_PASSING_STAND_INS = 20_000;
/** The same for a model that has not been seen yet, and so leaves no hole. */
const MOST_FIRST_STAND_INS = 200;

const copyMatrix = new Matrix4();
const nodeMatrix = new Matrix4();

/** What three draws for one component: the mounted things themselves, or a stand-in for each copy of the others. */
export class LooseThings {
  nodes: NodeWatch[] = [];
  /** True while its first stand-ins wait for a later frame. */
  isKeptWaiting = false;
  private hasEntered = false;
  private readonly container = new StandInGroup();
  /** By copy. */
  private standIns = new Map<NodeWatch, Object3D[]>();
  private readonly veiled: Object3D[] = [];

  constructor(private readonly owner: Owner) {}

  follow(nodes: NodeWatch[]): void {
    const { template, copyCount, group } = this.owner;
    this.isKeptWaiting = false;
    const waitsForMerge = template?.isPlanning && !template.isMounted && !this.mayStandIn(template, nodes);
    this.nodes = waitsForMerge ? nodes.filter(({ mesh }) => !mesh || mesh.refusal) : nodes;
    this.hasEntered ||= !waitsForMerge;
    if (template?.isMounted) return;
    const known = this.standIns;
    this.standIns = new Map(
      this.nodes.map((node) => [
        node,
        Array.from({ length: copyCount }, (_none, copy) => known.get(node)?.[copy] ?? this.create(node)),
      ]),
    );
    this.container.children = [...this.standIns.values()].flat();
    if (this.container.children.length === 0) this.container.removeFromParent();
    else if (!this.container.parent) group.add(this.container);
  }

  /** What three draws for a node, by copy. */
  objectsOf(node: NodeWatch): readonly Object3D[] {
    return this.standIns.get(node) ?? [node.object];
  }

  /** Moves the stand-ins to where their sources would be. */
  place(): void {
    const { owner } = this;
    // Skinning reads the bones' world matrices, which nobody else updates in a graph that is not mounted.
    if (this.nodes.some(({ object }) => 'isSkinnedMesh' in object)) owner.template!.root.object.updateMatrixWorld(true);
    for (const [node, copies] of this.standIns) {
      node.matrixTo(null, nodeMatrix);
      copies.forEach((standIn, copy) => {
        standIn.matrixWorld.multiplyMatrices(owner.getCopyMatrix(copy, copyMatrix), nodeMatrix);
        standIn.visible = node.isShown;
        if (!('isLight' in standIn)) standIn.castShadow = node.object.castShadow || owner.group.castShadow;
        standIn.receiveShadow = node.object.receiveShadow || owner.group.receiveShadow;
        const { target } = node.object as Partial<SpotLight>;
        if (target?.parent === node.object)
          (standIn as SpotLight).target.matrixWorld.multiplyMatrices(standIn.matrixWorld, target.matrix);
      });
    }
  }

  /** Puts them behind their levels' gates, and in their styles. */
  veil(): void {
    const { owner } = this;
    this.unveil();
    for (const node of this.nodes) {
      const { piece, level = 0 } = owner.template!.layout.levelOf(node) ?? {};
      const gates = piece && owner.placed.get(piece)?.levelGates;
      const borrowsMaps =
        owner.template!.isPlanning && !!node.mesh && !node.mesh.refusal && node.mesh.runs.some(hasMaps);
      this.objectsOf(node).forEach((object, copy) => {
        const style = owner.styleOf(node, copy, new Style());
        const isPlain = style.looksLike(NO_STYLE);
        const gate = gates?.[copy]?.[level] ?? null;
        if (gate) gate.parent = owner.gate;
        if (gate || !isPlain || borrowsMaps) this.addVeil(object, { gate, style: isPlain ? null : style, borrowsMaps });
      });
    }
  }

  dispose(): void {
    this.unveil();
    this.nodes = [];
    this.standIns.clear();
    this.container.removeFromParent();
  }

  /** For meshes that are still being merged. */
  private mayStandIn(template: Template, nodes: readonly NodeWatch[]): boolean {
    const { owner } = this;
    const { copyCount, world } = owner;
    if (template.hasBeenPlanned) return nodes.length * copyCount <= MOST_PASSING_STAND_INS;
    if (nodes.length * copyCount > MOST_FIRST_STAND_INS) return false;
    if (this.hasEntered || world.entrance.admit(template, nodes, copyCount)) return true;
    this.isKeptWaiting = true;
    owner.wakeInTurn();
    return false;
  }

  private create({ object }: NodeWatch): Object3D {
    const standIn = createStandIn(object, this.container);
    const { target } = object as Partial<SpotLight>;
    if (target?.parent === object) (standIn as SpotLight).target = createStandIn(target, standIn);
    return standIn;
  }

  private addVeil(object: Object3D, veil: Veil): void {
    this.owner.world.veils.add(object, veil);
    this.veiled.push(object);
  }

  private unveil(): void {
    for (const object of this.veiled.splice(0)) this.owner.world.veils.remove(object);
  }
}

function hasMaps({ material }: Run): boolean {
  return listMaps(material.material).length > 0;
}
