import { Box3, Color, type Matrix4, type Object3D } from 'three';
import { LEVEL_BITS } from '../../core/level-states';
import type { Disguise } from '../groups';
import { PartTable } from '../template/part-table';
import type { Template } from '../template/template';
import type { NodeWatch } from '../watch/node-watch';
import type { User } from '../workshop';
import type { World } from '../world';
import type { LODInstances } from './instance-input';
import { Instances } from './instances';
import type { LODGroup } from './lod-group';
import { LooseThings } from './loose-things';
import { measureNodes } from './measure-nodes';
import { dropBadSettings, readSourceRequest, readWholeStyle, type OwnerProps } from './owner-props';
import { PartStyles } from './part-styles';
import { PlacedPieces } from './placed-pieces';
import { reviewTemplate } from './review-template';
import { Source, sourceKey } from './source';
import { Stance } from './stance';
import type { Style } from './style';

const CHILD_EVENTS = ['childadded', 'childremoved'] as const;

/** The world's side of one `<ScreenLOD>`: it keeps that component's placements in step with its props and its graph. */
export class Owner extends Stance implements User {
  props: OwnerProps = {};
  /** The debug panel's edits, which win over the props, and what applies the last props again with them. */
  edits: OwnerProps | null = null;
  repeatUpdate?: () => void;
  instances: Instances | null = null;
  readonly styles = new PartStyles();
  readonly placed = new PlacedPieces(this);
  readonly loose = new LooseThings(this);
  /** The template that is placed. The source's may be newer. */
  template: Template | null = null;
  /** True while it waits for the world to call `refresh`. */
  isAwake = false;
  source: Source | null = null;

  private sourceKey = '';
  /** The one placement of a set of authored levels, whose hidden levels need not be watched. */
  private authoredId = -1;
  private needsRestyle = false;
  private needsPoll = false;
  private hasOtherChildren = false;
  private hasAnnounced = false;
  private seenVersion = -1;
  private seenMoves = -1;
  private seenCount = 1;
  private readonly reported = new Set<string>();

  constructor(group: LODGroup, world: World) {
    super(group, world);
    group.owner = this;
    for (const type of CHILD_EVENTS) group.addEventListener(type, this.onChildren);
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

  /** How one copy of a node looks, for what three draws itself. */
  styleOf(node: NodeWatch, copy: number, target: Style): Style {
    const { styles } = this;
    target.color = this.instances?.getColor(copy, new Color()) ?? undefined;
    if (styles.size === 0) return target.inherit(styles.whole);
    return target.inherit(styles.resolvePart((this.source?.tiles ?? this.partTable!).partOf(node)));
  }

  /** Call after each React render. `jsx` is the group that holds the children. */
  update(given: OwnerProps, jsx: Object3D, disguise: Disguise | null): void {
    this.repeatUpdate = this.update.bind(this, given, jsx, disguise);
    if (this.edits) given = { ...given, ...this.edits };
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

    const whole = readWholeStyle(props);
    this.needsRestyle ||= !whole.looksLike(this.styles.whole) || props.partKey !== before.partKey;
    this.styles.whole = whole;
    this.styles.followProp(props.parts, fail);
    this.followInstances(props.instances);
    this.world.owners.watch(this, props.static ?? false);
    this.wake();
  }

  poll(thorough: boolean): void {
    const { template, authoredId } = this;
    this.pollStance();
    template?.poll(thorough, authoredId < 0 ? null : this.world.population.placements.levels[authoredId] & LEVEL_BITS);
  }

  /** Has its whole graph compared before the next frame. */
  pollSoon(): void {
    this.needsPoll = true;
    this.wake();
  }

  wake(): void {
    if (!this.isAwake) this.world.owners.wake(this);
  }

  wakeInTurn(): void {
    this.world.owners.wakeInTurn(this);
  }

  /** Each message is reported once. */
  fail(error: Error): void {
    if (this.reported.has(error.message)) return;
    this.reported.add(error.message);
    this.world.report(error, this.props.onError);
  }

  /** What a React render may have changed is found first, so that planning can start before `refresh`. */
  prepare(): void {
    if (this.needsPoll) this.source?.template?.poll(true, null);
    this.needsPoll = false;
  }

  refresh(): void {
    const { group, loose, source, gate } = this;
    const template = source?.template ?? null;
    const hasOtherShadows = this.followStance();
    const hasChanged =
      template !== this.template || (template?.layout.version ?? -1) !== this.seenVersion || loose.isKeptWaiting;
    if (this.hasMoved || hasChanged || this.hasOtherChildren || (template?.layout.moves ?? -1) !== this.seenMoves)
      group.updateMatrixWorld(true);
    if (hasChanged || hasOtherShadows) source?.followShadows();
    const isResized = this.copyCount !== this.seenCount;
    if (hasChanged || isResized) this.followTemplate(template);
    const isRestyled = this.followStyles();

    this.placed.refresh(this.hasMoved);
    if (loose.nodes.length > 0 || hasChanged) {
      const isRecoloured = this.hasMoved ? !!this.instances : !!this.instances?.changed.length;
      if (!template?.isMounted) loose.place();
      if (hasChanged || isResized || isRestyled || isRecoloured || gate !== this.gate) loose.veil();
    }
    if (group.partMeshes) for (const mesh of group.partMeshes) mesh.follow(this);
    if (hasChanged || isResized || this.hasOtherChildren) this.seal();
    this.hasOtherChildren = false;

    if (this.instances) this.instances.changed.length = 0;
    this.seenMoves = template?.layout.moves ?? -1;
    this.hasMoved = false;
    if (template && !this.hasAnnounced && source!.isComplete) this.announce(template, source!);
  }

  dispose(): void {
    this.followTemplate(null);
    this.source?.dispose();
    this.source = null;
    this.leaveParent();
    for (const type of CHILD_EVENTS) this.group.removeEventListener(type, this.onChildren);
    this.group.owner = undefined;
    this.world.owners.forget(this);
  }

  private readonly onChildren = (): void => {
    this.hasOtherChildren = true;
    this.pollSoon();
  };

  private followInstances(source: LODInstances | undefined): void {
    const last = this.instances;
    if (last ? last.isMadeFrom(source) : !source) return;
    this.hasMoved = true;
    try {
      this.instances = source ? new Instances(source).inherit(last) : null;
    } catch (error) {
      this.instances = new Instances([]);
      this.fail(error as Error);
    }
  }

  private followTemplate(template: Template | null): void {
    if (template !== this.template) this.loose.dispose();
    this.template = template;
    this.seenVersion = template?.layout.version ?? -1;
    this.seenCount = this.copyCount;
    if (template) this.loose.follow(template.listLoose());
    this.followFigures();
    this.placed.follow(template);
    if (template) reviewTemplate(template, this);
  }

  private followFigures(): void {
    const { figures } = this.world;
    if (this.loose.nodes.some(({ mesh }) => mesh?.isDeformed)) figures.want(() => this.followFigures());
    figures.loaded?.followOwner(this);
  }

  /** Spares three, and the watching, what batches draw whole. */
  private seal(): void {
    const { group, template } = this;
    const holdsModel = template?.root.object === group;
    const isBatched = this.loose.nodes.length === 0;
    this.setSealed(holdsModel ? isBatched : group.children.length === 0);
    const [placed] = this.placed.values();
    const hasAllLevels = placed?.crowds[0]?.hierarchy.standIns?.every((standIn, level) => standIn === level);
    this.authoredId = holdsModel && isBatched && template.authored && hasAllLevels ? placed.ids[0] : -1;
  }

  /** Tells whether any style has changed. */
  private followStyles(): boolean {
    const { styles, template, placed, needsRestyle } = this;
    const { partMeshes } = this.group;
    // A batch cannot leave a part out of one instance alone.
    if (partMeshes) styles.lift(new Set(this.instances ? [] : [...partMeshes].map(({ request }) => request.id)));
    if (needsRestyle) placed.restyleAll();
    this.needsRestyle = false;
    if (styles.changed.length === 0 || !template || !this.source!.isComplete) return needsRestyle;
    placed.restyleParts(template);
    return true;
  }

  private announce({ nodes }: Template, { animations }: Source): void {
    this.hasAnnounced = true;
    if (!this.props.onLoad) return;
    queueMicrotask(() =>
      this.props.onLoad?.({ bounds: measureNodes(nodes, null, new Box3()), parts: this.group.getParts(), animations }),
    );
  }
}
