import { Box3, Group, Matrix4, type Intersection, type Raycaster } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import type { PartRows } from '../../stream/part-rows';
import type { Outfit } from '../models/outfit';
import { forEachCopyOnRay } from '../picking/cast-at-batches';
import type { Owner } from '../placing/owner';
import { PlacedPiece } from '../placing/placed-piece';
import { Piece } from '../template/piece';
import { NodeWatch } from '../watch/node-watch';
import { castAtTiles } from './cast-at-tiles';
import { Guests } from './guests';
import { StreamedParts } from './streamed-parts';
import { TileLook } from './tile-look';
import { rowsIn, sortRows, TileStyles } from './tile-styles';
import type { Node, Tileset } from './tileset';

/** Guests that this many surveys have not met give their placements back. */
const IDLE_SURVEYS = 100;

const matrix = new Matrix4();

/** A tileset as one component shows it: once, or once for each instance. */
export class PlacedTiles extends PlacedPiece {
  readonly shownParts: StreamedParts;
  private tileStyles: TileStyles | null = null;
  /** By region, then by instance. */
  private readonly guests = new Map<Node, Map<number, Guests>>();
  private moves = 0;
  private hasAnnounced = false;

  constructor(
    readonly tileset: Tileset,
    owner: Owner,
  ) {
    super(new Piece(new NodeWatch(new Group(), null, false, owner.world.workshop)), owner);
    this.piece.offset.fromArray(tileset.root.outerFrame.origin);
    this.shownParts = new StreamedParts(tileset, owner);
    tileset.users.add(this);
    owner.placed.set(this.piece, this);
  }

  /** Null until the part table has loaded. */
  get rows(): PartRows | null {
    return this.tileset.rowsFor(this.owner.props.partKey);
  }

  get parts(): readonly LODPartInfo[] {
    return this.rows?.parts ?? [];
  }

  /** In the model's space. */
  get bounds(): Box3 {
    return new Box3().setFromArray(this.tileset.root.record.bounds);
  }

  /** In the world, for the first instance. */
  measurePart(id: string, target: Box3): Box3 {
    const { owner, rows } = this;
    if (!rows || owner.copyCount === 0) return target.makeEmpty();
    return rows.measure(id, target).applyMatrix4(owner.getCopyMatrix(0, matrix));
  }

  /** For an `<LODPart>`. Empty until its tiles have loaded. */
  meshesOf(id: string): NodeWatch[] {
    return [...(this.shownParts.get(id)?.content?.meshes ?? [])];
  }

  /** Of one of those meshes. */
  partOf({ object }: NodeWatch): LODPartInfo | null {
    return this.rows!.partOf(object.userData.row);
  }

  castRay(raycaster: Raycaster, hits: Intersection[]): void {
    forEachCopyOnRay(this, raycaster.ray, (copy) => castAtTiles(this, copy, raycaster, hits));
  }

  override refresh(ownerMoved: boolean): void {
    const { owner, tileset } = this;
    // A part that is to be hidden must not show while the table is on its way.
    if (this.crowds.length === 0 && owner.styles.size > 0 && !tileset.partTable) return;
    if (owner.group.partMeshes) this.shownParts.follow(this.rows);
    this.followStyles();
    if (this.needsDress) this.dropGuests(() => true);
    super.refresh(ownerMoved, false);
    if (ownerMoved || owner.instances?.changed.length) this.moves++;
    const { owners } = owner.world.population.placements;
    this.dropGuests(({ host, instance }) => owners[this.ids[instance]] !== host);
    tileset.streamer.planner.reconsider();
    if (tileset.partTable && !this.hasAnnounced) this.announce();
  }

  guestsOf(node: Node, instance: number, look: TileLook): readonly number[] {
    let byInstance = this.guests.get(node);
    if (!byInstance) this.guests.set(node, (byInstance = new Map<number, Guests>()));
    let guests = byInstance.get(instance);
    if (!guests) {
      const host = this.owner.world.population.placements.owners[this.ids[instance]]!;
      byInstance.set(instance, (guests = new Guests(node, instance, host, look, this)));
    }
    guests.visitedIn = this.tileset.streamer.survey.count;
    guests.follow(this.moves);
    return guests.ids;
  }

  /** Call between renders. */
  sweep(): void {
    const { count } = this.tileset.streamer.survey;
    this.dropGuests(({ node, visitedIn }) => count - visitedIn > IDLE_SURVEYS || node.copies?.content === null);
  }

  override dispose(): void {
    this.dropGuests(() => true);
    this.shownParts.dispose();
    super.dispose();
    this.tileset.users.delete(this);
    this.owner.placed.delete(this.piece);
  }

  override forgetStyles(): void {
    this.tileStyles?.dispose();
    this.tileStyles = null;
  }

  protected override createOutfit(isTinted: boolean): Outfit {
    const { tileset, tileStyles: parts } = this;
    const { color, emissive, shownOpacity: opacity } = this.owner.styles.whole;
    const look = TileLook.acquire(tileset, { emissive, opacity, isColored: isTinted || !!color, parts });
    const colors = color?.toArray() ?? tileset.materials.colors;
    return { hierarchy: look.hierarchy, colors, colorsGrow: !color, release: () => tileset.looks.release(look) };
  }

  private followStyles(): void {
    const { styles, world } = this.owner;
    const rows = styles.size + styles.changed.length > 0 && this.rows;
    if (!rows || (this.tileStyles && styles.changed.length === 0)) return;
    const changedRows = (this.tileStyles ? styles.changed : [...styles.ids, ...this.shownParts.keys()]).flatMap(
      (id) => {
        const own = [...rows.rowsOf(id)];
        if (own.length === 0 && styles.names(id)) world.notices.warnOfUnknownPart(id);
        return own;
      },
    );
    styles.changed.length = 0;
    this.needsDress ||= !this.tileStyles;
    const tileStyles = (this.tileStyles ??= new TileStyles(rows, styles));
    if (tileStyles.follow(changedRows, (row) => this.shownParts.styleInTiles(rows, row))) {
      for (const look of this.tileset.looks.values()) if (look.dress.parts === tileStyles) look.followStyles();
    }
    if (this.guests.size === 0) return;
    const sorted = sortRows(changedRows);
    this.dropGuests(({ node }) => node.copies !== null && rowsIn(node, sorted).length > 0);
  }

  private dropGuests(isStale: (guests: Guests) => boolean): void {
    for (const [node, byInstance] of this.guests) {
      for (const [instance, guests] of byInstance) if (isStale(guests) && byInstance.delete(instance)) guests.dispose();
      if (byInstance.size === 0) this.guests.delete(node);
    }
  }

  private announce(): void {
    this.hasAnnounced = true;
    queueMicrotask(() => this.owner.props.onLoad?.({ bounds: this.bounds, parts: this.parts, animations: [] }));
  }
}
