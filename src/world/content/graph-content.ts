import type { Box3, Intersection, Matrix4, Object3D, Raycaster } from 'three';
import type { Gate } from '../../core/dither';
import type { LODPartInfo } from '../../core/part-info';
import type { Graph } from '../../graph/graph';
import { measureNodes } from '../../graph/measure-nodes';
import type { Membership } from '../../graph/memberships';
import { PartTable } from '../../graph/part-table';
import type { Piece } from '../../graph/piece';
import type { NodeWatch } from '../../graph/watch/node-watch';
import type { Component } from '../handle/component';
import type { World } from '../world';
import type { Content } from './content';
import type { Copies } from './copies';
import { GraphPicker } from './graph-picker';
import { LooseThings } from './loose-things';
import { PlacedPiece } from './placed-piece';
import type { PlacedSkinned } from './placed-skinned';

/** One mesh of a part: where it is merged, and the nearest part at or above it. */
interface PartMember extends Omit<Membership, 'piece'> {
  placed: PlacedPiece;
  nearest: LODPartInfo | null;
}

const NO_IDS: ReadonlySet<string> = new Set();

/** A graph as one component shows it: pieces that batches draw, and loose things that three does. */
export class GraphContent implements Content {
  readonly isLoaded = true;
  authoredId = -1;
  private readonly pieces = new Map<Piece, PlacedPiece>();
  private readonly looseThings: LooseThings;
  private skinned: Map<NodeWatch, PlacedSkinned> | undefined;
  /** The sets of authored levels in which three draws something. */
  private looseLevels: Set<Piece> | undefined;
  /** By part id, as live data restyles thousands in each frame. */
  private partMembers: Map<string, PartMember[]> | undefined;
  private seenVersion = -1;
  private seenMoves = -1;
  private seenCount = 1;
  private seenGate: Gate | null = null;

  constructor(
    readonly model: Graph,
    private readonly component: Component,
    private readonly world: World,
  ) {
    this.looseThings = new LooseThings(model, component, world.overrides);
    model.users.add(component.user);
  }

  get root(): Object3D {
    return this.model.root.object;
  }

  get isMounted(): boolean {
    return this.model.isMounted;
  }

  get isStale(): boolean {
    return this.hasNewLayout || this.model.layout.moves !== this.seenMoves;
  }

  get parts(): readonly LODPartInfo[] {
    return this.table.parts;
  }

  get loose(): readonly NodeWatch[] {
    return this.looseThings.nodes;
  }

  refresh(): void {
    const { component, looseThings } = this;
    const { instances, gate } = component;
    looseThings.avoidHole();
    const hasChanged = this.hasNewLayout || component.copyCount !== this.seenCount;
    if (hasChanged) this.followLayout();
    const isRestyled = this.followStyles();
    for (const placed of this.pieces.values()) placed.refresh(this.looseLevels?.has(placed.piece) ?? false);
    if (this.skinned) for (const placed of this.skinned.values()) placed.refresh();

    if (looseThings.nodes.length > 0 || hasChanged) {
      const isRecoloured = component.hasMoved ? !!instances : !!instances?.changed.length;
      looseThings.place();
      if (hasChanged || isRestyled || isRecoloured || gate !== this.seenGate)
        looseThings.override(
          (node) => this.partOf(node),
          (node, instance) => this.gateOf(node, instance),
        );
    }
    if (hasChanged) this.authoredId = this.findAuthoredId();
    this.seenMoves = this.model.layout.moves;
    this.seenGate = gate;
  }

  listLoose(withLevels: boolean): Object3D[] {
    return this.loose.flatMap((node) =>
      withLevels || !node.mesh?.posedBounds ? this.looseThings.objectsOf(node) : [],
    );
  }

  listCopies(): Copies[] {
    return [...this.pieces.values(), ...(this.skinned?.values() ?? [])].flatMap(({ copies }) => copies ?? []);
  }

  measure(): Box3 {
    return measureNodes(this.model.nodes);
  }

  measurePart(id: string, fromModel: Matrix4, target: Box3): Box3 {
    return measureNodes(this.table.drawablesOf(id), target, fromModel);
  }

  /** Of authored levels, only the finest that has the part counts. */
  listPartMeshes(id: string): NodeWatch[] {
    const meshes = this.table.drawablesOf(id).filter(({ mesh }) => mesh?.runs.length && !mesh.isLines);
    const levels = meshes.map((node) => this.model.layout.levelOf(node)?.level ?? -1);
    const finest = levels.reduce((least, level) => (level < 0 ? least : Math.min(least, level)), Infinity);
    return meshes.filter((_node, at) => levels[at] <= finest);
  }

  partOf(node: NodeWatch): LODPartInfo | null {
    return this.table.partOf(node);
  }

  raycast(raycaster: Raycaster, hits: Intersection[]): void {
    this.picker.raycast(raycaster, this.looseThings, hits);
  }

  acceptHit(hit: Intersection): boolean | undefined {
    return this.picker.acceptHit(hit);
  }

  dispose(): void {
    this.model.users.delete(this.component.user);
    this.looseThings.dispose();
    this.followSkinned();
    for (const placed of this.pieces.values()) placed.dispose();
  }

  private get table(): PartTable {
    return PartTable.of(this.model, this.component.props.partKey);
  }

  private get picker(): GraphPicker {
    const { caster, backend } = this.world;
    return new GraphPicker(this.model, this.component, this.pieces, caster, backend.clipping);
  }

  private get hasNewLayout(): boolean {
    return this.model.layout.version !== this.seenVersion;
  }

  private followLayout(): void {
    const { component, pieces } = this;
    const { layout, authored, root } = this.model;
    const { backend, pieceLevels, population } = this.world;
    // A model may arrive after the one frame in which shadows were baked, as by drei's `BakeShadows`.
    if (this.hasNewLayout) backend.renderer.shadowMap.needsUpdate = true;
    this.seenVersion = layout.version;
    this.seenCount = component.copyCount;
    this.partMembers = undefined;
    this.looseThings.follow();
    this.followSkinned();
    for (const [piece, placed] of pieces) if (!layout.pieces.has(piece) && pieces.delete(piece)) placed.dispose();
    for (const piece of layout.pieces)
      if (!pieces.has(piece)) pieces.set(piece, new PlacedPiece(piece, component, this, pieceLevels, population));
    const looseLevels = this.loose.flatMap((node) => layout.levelOf(node)?.piece ?? []);
    this.looseLevels = looseLevels.length > 0 ? new Set(looseLevels) : undefined;

    const given = root.children.length;
    if (!authored?.levelCount || given === 0 || authored.levelCount === given) return;
    const fault = `${authored.prop} has ${authored.levelCount} numbers for ${given} levels`;
    component.user.fail(new RangeError(`r3f-lod: ${fault}. Give one for each child or URL.`));
  }

  /** Those in authored levels are drawn as they are. */
  private followSkinned(): void {
    const { skinned: known, component, looseThings } = this;
    const nodes = this.loose.filter((node) => node.mesh?.isDeformed && !this.model.layout.levelOf(node));
    const all = nodes.length > 0 && this.world.skinned?.want(() => this.followSkinned());
    this.skinned = all
      ? new Map(nodes.map((node) => [node, known?.get(node) ?? all.add(node, component, looseThings)]))
      : undefined;
    known?.forEach((placed, node) => this.skinned?.has(node) || placed.dispose());
  }

  /** Tells whether any style has changed. */
  private followStyles(): boolean {
    const { styles, shownPartIds, instances, needsRestyle } = this.component;
    const { changed } = styles;
    // A batch cannot leave a part out of one instance alone.
    if (shownPartIds) styles.lift(instances ? NO_IDS : shownPartIds);
    if (needsRestyle) this.partMembers = undefined;
    if (needsRestyle) for (const placed of this.pieces.values()) placed.restyle();
    if (changed.length === 0 || !this.component.isComplete) return needsRestyle;

    for (let at = 0; at < changed.length; at++) {
      const members = this.partMembers?.get(changed[at]) ?? this.findMembers(changed[at]);
      for (let each = 0; each < members.length; each++) {
        const { placed, merge, part, nearest } = members[each];
        placed.restylePart(merge, part, nearest);
      }
    }
    changed.length = 0;
    return true;
  }

  private findMembers(id: string): PartMember[] {
    const { table } = this;
    if (this.component.styles.names(id) && !table.has(id)) this.world.notices.warnOfUnknownPart(id);
    const members = table.drawablesOf(id).flatMap((node): PartMember[] => {
      const membership = this.model.layout.memberships.find(node);
      const placed = membership && this.pieces.get(membership.piece);
      return placed ? [{ placed, merge: membership.merge, part: membership.part, nearest: table.partOf(node) }] : [];
    });
    if (members.length > 0) (this.partMembers ??= new Map()).set(id, members);
    return members;
  }

  private gateOf(node: NodeWatch, instance: number): Gate | null {
    const { piece, level = 0 } = this.model.layout.levelOf(node) ?? {};
    return (piece && this.pieces.get(piece)?.copies.levelGates?.[instance]?.[level]) ?? null;
  }

  private findAuthoredId(): number {
    const [placed] = this.pieces.values();
    const hasAllLevels = placed?.copies.crowds[0]?.hierarchy.fallbacks?.every((fallback, level) => fallback === level);
    return this.model.authored && this.loose.length === 0 && hasAllLevels ? placed.copies.ids[0] : -1;
  }
}
