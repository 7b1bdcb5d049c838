import { Box3, type Matrix4, type Object3D } from 'three';
import type { Gate } from '../../core/dither';
import type { Disguise } from '../groups';
import type { Model } from '../models/model';
import { PartTable } from '../template/part-table';
import type { Piece } from '../template/piece';
import type { Template } from '../template/template';
import type { Ancestor } from '../watch/ancestry';
import { followPose, unknownPose } from '../watch/pose-watch';
import type { User } from '../workshop';
import type { World } from '../world';
import { Instances, type LODInstances } from './instances';
import type { LODGroup } from './lod-group';
import { LooseThings } from './loose-things';
import { measureNodes } from './measure-nodes';
import { dropBadSettings, readSourceRequest, type OwnerProps } from './owner-props';
import { PartStyles } from './part-styles';
import { PlacedPiece } from './placed-piece';
import { Source, sourceKey } from './source';
import { NO_STYLE, Style } from './style';

/** The world's side of one `<ScreenLOD>`: it keeps that component's placements in step with its props and its graph. */
export class Owner implements User {
  props: OwnerProps = {};
  instances: Instances | null = null;
  readonly styles = new PartStyles();
  readonly placed = new Map<Piece, PlacedPiece>();
  readonly loose = new LooseThings(this);
  /** The template that is placed. The source's may be newer. */
  template: Template | null = null;
  isShown = true;
  gate: Gate | null = null;
  /** True while it waits for the world to call `refresh`. */
  isAwake = false;

  private source: Source | null = null;
  private sourceKey = '';
  private ancestor: Ancestor | null = null;
  private readonly pose = unknownPose();
  private shadows = 0;
  /** The one placement of a set of authored levels, whose hidden levels need not be watched. */
  private authoredId = -1;
  private hasMoved = true;
  private needsRestyle = false;
  private needsPoll = false;
  private hasAnnounced = false;
  private seenVersion = -1;
  private seenMoves = -1;
  private seenCount = 1;
  private looseLevels = new Set<Piece>();
  private readonly modelUses = new Map<Model, number>();
  private readonly reported = new Set<string>();

  constructor(
    readonly group: LODGroup,
    readonly world: World,
  ) {
    group.owner = this;
  }

  get copyCount(): number {
    return this.instances?.count ?? 1;
  }

  get partTable(): PartTable | null {
    const template = this.source?.template;
    return template ? PartTable.of(template, this.props.partKey) : null;
  }

  /** From the model's space to the world's, for one instance. */
  getCopyMatrix(index: number, target: Matrix4): Matrix4 {
    const { matrixWorld } = this.group;
    return this.instances ? this.instances.getMatrix(index, target).premultiply(matrixWorld) : target.copy(matrixWorld);
  }

  /** Call after each React render. `jsx` is the group that holds the children. */
  update(given: OwnerProps, jsx: Object3D, disguise: Disguise | null): void {
    const before = this.props;
    const fail = (error: Error): void => this.fail(error);
    const props = (this.props = dropBadSettings((this.props = given), fail));
    const request = readSourceRequest(props, jsx, disguise, fail);
    if (sourceKey(request) !== this.sourceKey) {
      this.sourceKey = sourceKey(request);
      this.source?.dispose();
      this.source = new Source(request, this);
      this.hasAnnounced = false;
    } else this.needsPoll = true;

    const { color, emissive, opacity, pickable } = props;
    const isStyled = (color ?? emissive ?? opacity ?? pickable) !== undefined;
    const whole = isStyled ? new Style().read({ color, emissive, opacity, pickable }) : NO_STYLE;
    this.needsRestyle ||= !whole.looksLike(this.styles.whole) || props.partKey !== before.partKey;
    this.styles.whole = whole;
    try {
      if (props.parts !== before.parts) this.styles.followProp(props.parts);
      if (!isSameList(props.instances, this.instances?.source)) this.followInstances(props.instances);
    } catch (error) {
      this.fail(error as Error);
    }
    this.world.watch(this, props.static ?? false);
    this.wake();
  }

  poll(thorough: boolean): void {
    const { group, template, authoredId } = this;
    if (followPose(this.pose, group)) this.move();
    else if (group.parent !== this.ancestor?.object || this.readShadows() !== this.shadows) this.wake();
    template?.poll(thorough, authoredId < 0 ? null : this.world.population.levelOf(authoredId));
  }

  /** Has its whole graph compared before the next frame, as after a switch to a level that was not being watched. */
  pollSoon(): void {
    this.needsPoll = true;
    this.wake();
  }

  wake(): void {
    if (!this.isAwake) this.world.wake(this);
  }

  /** Each message is reported once. */
  fail(error: Error): void {
    if (this.reported.has(error.message)) return;
    this.reported.add(error.message);
    this.world.report(error, this.props.onError);
  }

  joinModel(model: Model): void {
    this.modelUses.set(model, (this.modelUses.get(model) ?? 0) + 1);
    if (!model.users.has(this)) model.users.set(this, 1);
  }

  leaveModel(model: Model): void {
    const uses = this.modelUses.get(model)! - 1;
    this.modelUses.set(model, uses);
    if (uses === 0 && this.modelUses.delete(model)) model.users.delete(this);
  }

  /** What a React render may have changed is found first, so that planning can start before `refresh`. */
  prepare(): void {
    if (this.needsPoll) this.source?.template?.poll(true, null);
    this.needsPoll = false;
  }

  refresh(): void {
    const { group, loose, styles, source } = this;
    const template = source?.template ?? null;
    const { gate, shadows } = this;
    this.followParent();
    if (followPose(this.pose, group)) this.hasMoved = true;
    const hasChanged = template !== this.template || (template?.version ?? -1) !== this.seenVersion;
    const hasStirred = this.hasMoved || hasChanged || (template?.moves ?? -1) !== this.seenMoves;
    if (hasStirred) group.updateMatrixWorld(true);
    this.shadows = this.readShadows();
    if (hasChanged || shadows !== this.shadows) source?.followShadows();
    const isResized = this.copyCount !== this.seenCount;
    if (hasChanged || isResized) this.followTemplate(template);
    const isRestyled = this.needsRestyle || styles.changed.length > 0;
    this.followStyles();

    for (const placed of this.placed.values()) placed.refresh(this.hasMoved, this.looseLevels.has(placed.piece));
    if (loose.nodes.length > 0 || hasChanged) {
      const isRecoloured = this.hasMoved ? !!this.instances : !!this.instances?.changed.length;
      if (!template?.isMounted) loose.place();
      if (hasChanged || isResized || isRestyled || isRecoloured || gate !== this.gate) loose.veil();
    }
    if (hasChanged) this.seal();

    if (this.instances) this.instances.changed.length = 0;
    this.seenMoves = template?.moves ?? -1;
    this.hasMoved = false;
    if (template && !this.hasAnnounced && source!.isComplete) this.announce(template, source!);
  }

  dispose(): void {
    this.followTemplate(null);
    this.source?.dispose();
    this.source = null;
    if (this.ancestor) this.world.ancestry.leave(this.ancestor, this.move);
    this.group.sealedAt = -1;
    this.group.owner = undefined;
    this.world.forget(this);
  }

  private readonly move = (): void => {
    this.hasMoved = true;
    this.wake();
  };

  private readShadows(): number {
    return (this.group.castShadow ? 1 : 0) + (this.group.receiveShadow ? 2 : 0);
  }

  private followInstances(source: LODInstances | undefined): void {
    this.hasMoved = true;
    // With bad instances, nothing is drawn.
    this.instances = source ? new Instances([]) : null;
    if (source) this.instances = new Instances(source);
  }

  private followParent(): void {
    const { group, world } = this;
    if (group.parent !== (this.ancestor?.object ?? null)) {
      if (this.ancestor) world.ancestry.leave(this.ancestor, this.move);
      this.ancestor = group.parent && world.ancestry.join(group.parent, this.move);
      this.hasMoved = true;
    }
    this.isShown = group.ownVisible && (this.ancestor?.isShown ?? false);
    this.gate = world.veils.outerGateOf(group) ?? this.ancestor?.gate ?? null;
  }

  private followTemplate(template: Template | null): void {
    if (template !== this.template) this.loose.dispose();
    this.template = template;
    this.seenVersion = template?.version ?? -1;
    this.seenCount = this.copyCount;
    for (const [piece, placed] of this.placed) {
      if (!template?.pieces.has(piece) && this.placed.delete(piece)) placed.dispose();
    }
    if (!template) return;
    for (const piece of template.pieces)
      if (!this.placed.has(piece)) this.placed.set(piece, new PlacedPiece(piece, this));
    this.loose.follow(template.listLoose());
    this.looseLevels = new Set(this.loose.nodes.flatMap((node) => template.levelOf(node)?.piece ?? []));

    const { authored, root } = template;
    if (authored?.levelCount && authored.levelCount !== root.children.length && root.children.length > 0) {
      const { prop, levelCount } = authored;
      this.fail(
        new RangeError(
          `r3f-lod: ${prop} has ${levelCount} numbers for ${root.children.length} levels. Give one for each child or URL.`,
        ),
      );
    }
  }

  /** Spares three, and the watching, what batches draw whole. */
  private seal(): void {
    const { group, template } = this;
    const holdsModel = template?.root.object === group;
    const isBatched = this.loose.nodes.length === 0;
    group.sealedAt = !holdsModel ? 0 : isBatched ? template.root.children.length : -1;
    const [placed] = this.placed.values();
    this.authoredId = holdsModel && isBatched && template.authored ? (placed?.ids[0] ?? -1) : -1;
  }

  private followStyles(): void {
    const { styles, template } = this;
    if (this.needsRestyle) {
      for (const placed of this.placed.values()) {
        placed.wardrobe.reset();
        placed.needsDress = true;
      }
    }
    this.needsRestyle = false;
    if (styles.changed.length === 0 || !template) return;
    const table = this.partTable!;
    for (const id of styles.changed) {
      const nodes = table.drawablesOf(id);
      if (nodes.length === 0 && !table.has(id)) warnOfUnknownPart(id, this.reported);
      for (let at = 0; at < nodes.length; at++) {
        const seat = template.seating.seatOf(nodes[at]);
        const placed = seat && this.placed.get(seat.piece);
        if (placed?.wardrobe.restylePart(seat!.bundle, seat!.part)) placed.needsDress = true;
      }
    }
    styles.changed.length = 0;
  }

  private announce({ nodes }: Template, { animations }: Source): void {
    this.hasAnnounced = true;
    if (!this.props.onLoad) return;
    queueMicrotask(() =>
      this.props.onLoad?.({ bounds: measureNodes(nodes, null, new Box3()), parts: this.group.getParts(), animations }),
    );
  }
}

function isSameList(a: LODInstances | undefined, b: LODInstances | undefined): boolean {
  return (
    a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at]))
  );
}

function warnOfUnknownPart(id: string, reported: Set<string>): void {
  const message = `r3f-lod: the model has no part with the id ${JSON.stringify(id)}. getParts() lists those it has.`;
  if (!reported.has(message)) console.warn(message);
  reported.add(message);
}
