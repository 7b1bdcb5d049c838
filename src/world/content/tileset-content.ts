import { Box3, Matrix4, Mesh, Vector3, type Intersection, type Object3D, type Raycaster } from 'three';
import type { Notices } from '../../core/notices';
import type { LODPartInfo } from '../../core/part-info';
import type { Population } from '../../core/population';
import type { Region } from '../../core/region';
import { Snapshot } from '../../core/snapshot';
import type { Watches } from '../../graph/watch/watches';
import type { NodeWatch } from '../../graph/watch/node-watch';
import { HitObjects } from '../../picking/hit-objects';
import type { MeshCaster } from '../../picking/mesh-caster';
import type { Backend } from '../../render/backend';
import type { DrawLevel } from '../../render/draw';
import type { PartRows } from '../../sources/streamed/part-rows';
import type { StreamedRegion } from '../../sources/streamed/streamed-region';
import type { Tileset, TilesetUser } from '../../sources/streamed/tileset';
import { PartStyleTable } from '../../style/part-style-table';
import type { Style } from '../../style/style';
import type { StyledRegion, StyledTree, StyledTrees } from '../../style/styled-tree';
import type { Component } from '../handle/component';
import type { Content } from './content';
import { Copies } from './copies';
import type { Crowd } from './crowd';
import { describeHit } from './hits';
import { InnerCopies } from './inner-copies';
import type { Levels, Placeable, Tint } from './placeable';
import { StreamedParts } from './streamed-parts';

/** Inner copies that this many surveys have not met give their placements back. */
const IDLE_SURVEYS = 100;
/** What hits name as their object. It is the same for all tiles, so that a hover outlasts a switch of level. */
const TILES = new Mesh();
const hitObjects = new HitObjects();

/** What of a world shows its tilesets. */
export interface TilesetHost {
  readonly population: Population<Crowd>;
  readonly trees: StyledTrees;
  readonly watches: Watches;
  readonly caster: MeshCaster;
  readonly backend: Backend;
  readonly notices: Notices;
}

/** A tileset as one component shows it: once, or once for each instance. */
export class TilesetContent implements Content, Placeable, TilesetUser {
  readonly root = null;
  readonly isMounted = false;
  readonly isStale = false;
  readonly loose = [];
  readonly authoredId = -1;
  readonly isShown = true;
  readonly castsShadow = false;
  readonly repeater = null;
  readonly moves = 0;
  version = 0;
  private readonly copies: Copies;
  private readonly shownParts: StreamedParts;
  private partStyles: PartStyleTable | null = null;
  /** By region, then by instance. */
  private readonly inner = new Map<StreamedRegion, Map<number, InnerCopies>>();
  private instanceMoves = 0;
  /** All that decides which tiles it wants, the view aside. */
  private readonly wants = new Snapshot();

  constructor(
    readonly model: object,
    private readonly tileset: Tileset,
    private readonly component: Component,
    private readonly host: TilesetHost,
  ) {
    this.copies = new Copies(this, component, host.population);
    this.shownParts = new StreamedParts(tileset, component, host.watches);
    tileset.users.add(this);
  }

  get isLoaded(): boolean {
    return !this.tileset.isOpening;
  }

  get parts(): readonly LODPartInfo[] {
    return this.rows?.parts ?? [];
  }

  get onError(): TilesetUser['onError'] {
    return this.component.props.onError;
  }

  refresh(): void {
    const { component, copies, rows } = this;
    const { version } = this;
    // A part that is to be hidden must not show while the table is on its way.
    if (copies.crowds.length === 0 && component.styles.size > 0 && !rows) return;
    if (component.shownPartIds) this.shownParts.follow(component.shownPartIds, rows);
    if (component.needsRestyle) this.restyle();
    if (rows) this.followPartStyles(rows);
    if (component.hasMoved || component.instances?.changed.length) this.instanceMoves++;
    const isResized = component.copyCount !== copies.ids.length;
    copies.refresh();

    const { owners } = this.host.population.placements;
    this.dropInner(
      ({ host, instance }) => this.version !== version || isResized || owners[copies.ids[instance]] !== host,
    );
    for (const byInstance of this.inner.values()) for (const inner of byInstance.values()) inner.followComponent();
    const { isShown, props, shownPartIds } = component;
    this.wants.note(this.instanceMoves).note(this.version).note(this.partStyles?.version).note(shownPartIds);
    // Not after every React render, or a view that is short of memory would try for more detail without end.
    if (this.wants.note(isShown).note(props.pixelError).note(props.forceLevel).end())
      this.tileset.streamer.planner.reconsider();
  }

  getMatrix(target: Matrix4): Matrix4 {
    return target.makeTranslation(...this.tileset.root.frame.origin);
  }

  acquireLevels(tint: Tint): Levels {
    const { tileset, partStyles: parts } = this;
    const { trees } = this.host;
    const { color, emissive, shownOpacity: opacity } = this.component.styles.whole;
    const hasOneColor = tint !== 'none' || !!color;
    const tree = trees.acquireFor(tileset, { emissive, opacity, hasOneColor, replacesColor: hasOneColor, parts });
    const colors = color?.toArray() ?? tileset.materials.colors;
    return {
      hierarchy: tree.hierarchyOf(),
      sources: [tileset],
      colors,
      colorsGrow: !color,
      release: () => trees.release(tree),
    };
  }

  listInnerCopies(outer: Region<DrawLevel>, instance: number): readonly number[] {
    const { source, tree } = outer as StyledRegion;
    const { inner: region } = source as StreamedRegion;
    const byInstance = this.inner.get(region) ?? this.inner.set(region, new Map()).get(region)!;
    const inner =
      byInstance.get(instance) ?? byInstance.set(instance, this.createInner(region, instance, tree)).get(instance)!;
    inner.visitedIn = this.tileset.streamer.planner.survey.count;
    inner.place(this.instanceMoves);
    return inner.ids;
  }

  listLoose(): Object3D[] {
    return [];
  }

  listCopies(): Copies[] {
    return [this.copies];
  }

  measure(): Box3 {
    return new Box3().setFromArray(this.tileset.root.node.record.bounds);
  }

  measurePart(id: string, fromModel: Matrix4, target: Box3): Box3 {
    return this.rows?.measure(id, target).applyMatrix4(fromModel) ?? target.makeEmpty();
  }

  listPartMeshes(id: string): readonly NodeWatch[] {
    return this.shownParts.listMeshes(id);
  }

  partOf({ object }: NodeWatch): LODPartInfo | null {
    return this.rows!.partOf(object.userData.row);
  }

  raycast(raycaster: Raycaster, hits: Intersection[]): void {
    const { component, rows } = this;
    const { caster, backend } = this.host;
    this.copies.raycast(raycaster.ray, ({ part, mesh }, instance, toWorld) => {
      for (const hit of caster.cast(mesh!, mesh!.matrix.clone().premultiply(toWorld), raycaster)) {
        const point = new Vector3().copy(hit.point).applyMatrix4(toWorld.clone().invert());
        const row = part >= 0 ? part : mesh!.partAt({ face: hit.face, point });
        const pointError = mesh!.error * toWorld.getMaxScaleOnAxis();
        hit.object = hitObjects.find(TILES, component.group, component.instances?.idAt(instance));
        component.getCopyMatrix(instance, hit.object.matrixWorld);
        const place = { part: rows?.partOf(row) ?? null, number: rows?.numbers[row] ?? -1, instance, pointError };
        if (describeHit(hit, place, component, backend.clipping)) hits.push(hit);
      }
    });
  }

  wake(): void {
    this.component.user.wake();
  }

  ask(): void {
    this.shownParts.ask();
  }

  sweep(): void {
    const { count } = this.tileset.streamer.planner.survey;
    this.dropInner(({ region, visitedIn }) => count - visitedIn > IDLE_SURVEYS || region.node.copies?.content === null);
  }

  dispose(): void {
    this.dropInner(() => true);
    this.shownParts.dispose();
    this.copies.dispose();
    this.partStyles?.dispose();
    this.tileset.users.delete(this);
  }

  /** Null until the part table has loaded. */
  private get rows(): PartRows | null {
    return this.tileset.rowsFor(this.component.props.partKey);
  }

  private styleOf(row: number): Style {
    return this.component.styles.resolveBatched(this.rows?.partOf(row) ?? null);
  }

  private restyle(): void {
    this.partStyles?.dispose();
    this.partStyles = null;
    this.version++;
  }

  private followPartStyles(table: PartRows): void {
    const { styles } = this.component;
    const ids = this.partStyles ? styles.changed : styles.ids;
    const rows = ids.flatMap((id) => {
      const own = [...table.rowsOf(id)];
      if (own.length === 0 && styles.names(id)) this.host.notices.warnOfUnknownPart(id);
      return own;
    });
    if (!this.partStyles && ids.length > 0) {
      this.partStyles = new PartStyleTable(table.rows.length);
      this.version++;
    }
    styles.changed.length = 0;
    if (rows.length === 0) return;

    for (const row of rows) this.partStyles!.set(row, this.styleOf(row), styles.whole);
    for (const { hierarchy } of this.copies.crowds) (hierarchy.root as StyledRegion).tree.followStyles();
    const sorted = Uint32Array.from(this.inner.size > 0 ? rows : []).sort();
    this.dropInner(({ region: { node } }) => node.copies !== null && node.findRows(sorted).length > 0);
  }

  private createInner(region: StreamedRegion, instance: number, tree: StyledTree): InnerCopies {
    const { population, trees } = this.host;
    const crowd = population.placements.owners[this.copies.ids[instance]]!;
    return new InnerCopies(region, instance, crowd, tree, trees, population, (row) => this.styleOf(row));
  }

  private dropInner(isStale: (inner: InnerCopies) => boolean): void {
    for (const [region, byInstance] of this.inner) {
      for (const [instance, inner] of byInstance) if (isStale(inner) && byInstance.delete(instance)) inner.dispose();
      if (byInstance.size === 0) this.inner.delete(region);
    }
  }
}
