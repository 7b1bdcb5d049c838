import { Box3 } from 'three';
import { LEVEL_BITS } from '../../core/level-states';
import type { Template } from '../template/template';
import type { User } from '../workshop';
import type { World } from '../world';
import { Commission } from './commission';
import type { LODGroup } from './lod-group';
import { LooseThings } from './loose-things';
import { measureNodes } from './measure-nodes';
import { PlacedPieces } from './placed-pieces';
import { reviewTemplate } from './review-template';
import { Source, type SourceRequest } from './source';

const CHILD_EVENTS = ['childadded', 'childremoved'] as const;

/** The world's side of one `<ScreenLOD>`: it keeps that component's placements in step with its props and its graph. */
export class Owner extends Commission implements User {
  readonly placed = new PlacedPieces(this);
  readonly loose = new LooseThings(this);
  /** The template that is placed. The source's may be newer. */
  template: Template | null = null;
  /** True while it waits for the world to call `refresh`. */
  isAwake = false;

  /** The one placement of a set of authored levels, whose hidden levels need not be watched. */
  private authoredId = -1;
  private hasOtherChildren = false;
  private hasAnnounced = false;
  private seenVersion = -1;
  private seenMoves = -1;
  private seenCount = 1;

  constructor(group: LODGroup, world: World) {
    super(group, world);
    group.owner = this;
    for (const type of CHILD_EVENTS) group.addEventListener(type, this.onChildren);
  }

  override update(...args: Parameters<Commission['update']>): void {
    super.update(...args);
    this.world.owners.watch(this, this.props.static ?? false);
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
    // A model may arrive after the one frame in which shadows were baked, as by drei's `BakeShadows`.
    if (hasChanged) this.world.renderer.shadowMap.needsUpdate = true;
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

  protected openSource(request: SourceRequest): Source {
    this.hasAnnounced = false;
    return new Source(request, this);
  }

  private readonly onChildren = (): void => {
    this.hasOtherChildren = true;
    this.pollSoon();
  };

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
