import type { InstancedMesh, Matrix4 } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import type { Population } from '../../core/population';
import type { Merge } from '../../graph/merge';
import type { Model } from '../../graph/model';
import type { Piece } from '../../graph/piece';
import type { User } from '../../graph/user';
import type { NodeWatch } from '../../graph/watch/node-watch';
import { PartStyleTable } from '../../style/part-style-table';
import { Style } from '../../style/style';
import type { Component } from '../handle/component';
import { Copies } from './copies';
import type { Crowd } from './crowd';
import type { MergeStyle, PieceLevels } from './piece-levels';
import type { Levels, Placeable, Tint } from './placeable';

/** Up to this many meshes that are all styled alike are styled as a whole, which keeps their bakes and instancing. */
const MOST_TO_COMPARE = 64;

/** One piece of a graph as one component shows it. */
export class PlacedPiece implements Placeable, User {
  readonly copies: Copies;
  private models: Model[] = [];
  private tables: Map<Merge, PartStyleTable> | undefined;
  private seenModels = 0;
  private ownVersion = 0;

  constructor(
    readonly piece: Piece,
    private readonly component: Component,
    private readonly graph: { partOf(node: NodeWatch): LODPartInfo | null },
    private readonly levels: PieceLevels,
    population: Population<Crowd>,
  ) {
    this.copies = new Copies(this, component, population);
  }

  get moves(): number {
    return this.piece.moves;
  }

  get version(): number {
    return this.piece.version + this.ownVersion;
  }

  get isShown(): boolean {
    return this.piece.anchor.isShown;
  }

  get castsShadow(): boolean {
    return this.piece.merges.some(castsShadow);
  }

  get repeater(): InstancedMesh | null {
    return this.piece.repeater;
  }

  getMatrix(target: Matrix4): Matrix4 {
    return this.piece.getMatrix(target);
  }

  acquireLevels(tint: Tint): Levels | null {
    this.useModels(this.piece.merges.flatMap((merge) => merge?.model ?? []));
    return this.levels.acquire(this.piece, (merge) => this.styleOf(merge, tint), tint);
  }

  /** `hasLooseLevels` when three draws something of its authored levels. */
  refresh(hasLooseLevels: boolean): void {
    const { copies, piece } = this;
    if (this.countModelVersions() !== this.seenModels) this.ownVersion++;
    copies.refresh(hasLooseLevels ? piece.set!.levels.length : 0);
    for (let at = 0; at < this.models.length; at++) this.models[at].users.set(this, copies.ids.length || 1);
  }

  /** Follows the style of one of a merge's meshes, whose `nearest` part is that at or above it. */
  restylePart(merge: Merge, part: number, nearest: LODPartInfo | null): void {
    const { styles } = this.component;
    const table = merge.members.length > MOST_TO_COMPARE ? this.tables?.get(merge) : undefined;
    const version = table?.version;
    table?.set(part, styles.resolveBatched(nearest), styles.whole);
    if (!table || table.version !== version) this.ownVersion++;
  }

  /** Forgets all that has been kept up to date part by part. */
  restyle(): void {
    for (const table of this.tables?.values() ?? []) table.dispose();
    this.tables = undefined;
    this.ownVersion++;
  }

  wake(): void {
    this.component.user.wake();
  }

  wakeInTurn(): void {
    this.component.user.wakeInTurn();
  }

  fail(error: Error): void {
    this.component.user.fail(error);
  }

  dispose(): void {
    this.copies.dispose();
    this.restyle();
    this.useModels([]);
  }

  private styleOf(merge: Merge, tint: Tint): MergeStyle {
    const { styles } = this.component;
    const { whole } = styles;
    const { members } = merge;
    let table = this.tables?.get(merge);
    if (!table || members.length <= MOST_TO_COMPARE) {
      if (styles.size === 0) return { whole, parts: null };
      const resolve = (node: NodeWatch): Style => styles.resolveBatched(this.graph.partOf(node));
      const first = new Style().inherit(resolve(members[0]));
      // A part's colour wins over its instance's, which takes the palette.
      const mayBeWhole = members.length <= MOST_TO_COMPARE && (tint !== 'replaces' || first.color === whole.color);
      if (mayBeWhole && members.every((node) => resolve(node).drawsAs(first))) return { whole: first, parts: null };
      if (!table) (this.tables ??= new Map()).set(merge, (table = new PartStyleTable(members.length)));
      for (const [part, node] of members.entries()) table.set(part, resolve(node), whole);
    }
    return { whole, parts: table.isEmpty && !table.palette ? null : table };
  }

  private countModelVersions(): number {
    let versions = 0;
    for (let at = 0; at < this.models.length; at++) versions += this.models[at].version;
    return versions;
  }

  private useModels(models: Model[]): void {
    for (const model of this.models) model.users.delete(this);
    for (const model of (this.models = models)) model.users.set(this, this.copies.ids.length || 1);
    this.seenModels = this.countModelVersions();
  }
}

function castsShadow(merge: Merge | null): boolean {
  return merge?.slots.some((slot) => slot.castShadow) ?? false;
}
