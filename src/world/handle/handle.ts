import { Matrix4, type Box3, type Intersection, type Object3D, type Raycaster } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import type { Disguise } from '../../graph/groups';
import type { LODPartStyle } from '../../style/style';
import type { Content } from '../content/content';
import { GraphContent } from '../content/graph-content';
import type { Refreshed } from '../handles';
import type { PartMesh } from '../part/part-mesh';
import type { World } from '../world';
import { Component, type ComponentUser } from './component';
import { GroupWatch } from './group-watch';
import type { LODInstanceChange } from './instance-input';
import { LODGroup, type GroupHandle } from './lod-group';
import { keyOfRequest, OpenModel } from './open-model';
import { Pattern } from './pattern';
import { dropBadSettings, readModelRequest, type HandleProps, type ModelRequest } from './props';

const matrix = new Matrix4();

/**
 * The state of one `<ScreenLOD>`. It keeps what is shown in step with the props, the ref and the scene. It is in its
 * world from an `update` until a `disconnect`, and what was set by ref outlasts that.
 */
export class Handle implements GroupHandle, ComponentUser, Refreshed {
  readonly group = new LODGroup();
  readonly component = new Component(this.group, this);
  readonly watch: GroupWatch;
  content: Content | null = null;
  /** The debug panel's edits, which win over the props. */
  edits: HandleProps | null = null;
  /** True while it waits for the world to call `refresh`. */
  isAwake = false;
  private given: { props: HandleProps; disguise: Disguise | null } | null = null;
  private model: OpenModel | null = null;
  private requestKey = '';
  private pattern: Pattern | undefined;
  private partMeshes: Set<PartMesh> | undefined;
  private reported: Set<string> | undefined;
  private needsPoll = false;
  private hasOtherChildren = false;
  private hasAnnounced = false;

  constructor(readonly world: World) {
    this.watch = new GroupWatch(this.component, world.ancestry, world.population.placements);
    this.group.handle = this;
    const onChildren = (): void => {
      this.hasOtherChildren = this.needsPoll = true;
      this.wake();
    };
    this.group.addEventListener('childadded', onChildren);
    this.group.addEventListener('childremoved', onChildren);
  }

  get isConnected(): boolean {
    return this.given !== null;
  }

  get parts(): readonly LODPartInfo[] {
    return this.content?.parts ?? [];
  }

  get showsCopies(): boolean {
    return this.content?.isMounted === false;
  }

  /** The group for the children where they are the pattern for `instances`. */
  patternFor({ instances, src, object }: HandleProps): Pattern | null {
    return instances !== undefined && !src && !object ? (this.pattern ??= new Pattern(this.component)) : null;
  }

  /** Call after each React render. */
  update(given: HandleProps, disguise: Disguise | null): void {
    const { component } = this;
    const before = component.props;
    const fail = (error: Error): void => this.fail(error);
    this.given = { props: given, disguise };
    // Set first, for its `onError`.
    component.props = this.edits ? { ...given, ...this.edits } : given;
    const props = (component.props = dropBadSettings(component.props, fail));
    this.followRequest(readModelRequest(props, this.patternFor(props) ?? this.group, disguise, fail));
    const isEdit = component.followProps(props, before);
    const { handles, invalidate } = this.world;
    handles.add(this, props.static ?? false);
    handles.enlist(this);
    this.needsPoll = true;
    // A render that changes nothing must leave it settled, or an app that shows `settled` would never rest.
    if (isEdit) this.wakeForEdit();
    else invalidate();
  }

  edit(edits: HandleProps | null): void {
    this.edits = edits;
    if (this.given) this.update(this.given.props, this.given.disguise);
  }

  disconnect(): void {
    this.given = null;
    this.followRequest(null);
    this.watch.leaveParent();
    this.world.handles.remove(this);
  }

  /** Returns what undoes it. */
  addPartMesh(mesh: PartMesh): () => void {
    const meshes = (this.partMeshes ??= new Set());
    const follow = (): void => {
      this.component.shownPartIds = new Set([...meshes].map(({ request }) => request.id));
      this.wake();
    };
    meshes.add(mesh);
    follow();
    return () => void (meshes.delete(mesh) && follow());
  }

  /** What a React render may have changed is found first, so that planning can start before `refresh`. */
  prepare(): void {
    if (this.needsPoll) this.watch.graph?.poll(true, null);
    this.needsPoll = false;
  }

  refresh(): void {
    const { group, component, content, watch } = this;
    if (watch.follow()) this.followShadows();
    if (component.hasMoved || this.hasOtherChildren || content?.isStale) group.updateMatrixWorld(true);
    component.isComplete = this.model!.isComplete;
    content?.refresh();
    if (this.partMeshes) for (const mesh of this.partMeshes) mesh.follow(component, content);
    watch.setSealed(content?.root === group ? content.loose.length === 0 : group.children.length === 0);
    watch.authoredId = content?.root === group ? content.authoredId : -1;
    this.hasOtherChildren = false;
    component.forgetChanges();
    if (!this.hasAnnounced && content?.isLoaded && component.isComplete) this.announce(content, this.model!);
  }

  listLoose(withLevels: boolean): Object3D[] {
    const objects = this.content?.listLoose(withLevels) ?? [];
    return this.partMeshes ? [...objects, ...[...this.partMeshes].flatMap((mesh) => mesh.copies)] : objects;
  }

  wake(): void {
    if (this.isConnected) this.world.handles.wake(this);
  }

  wakeInTurn(): void {
    this.world.handles.wakeInTurn(this);
  }

  noteSwitch(): void {
    if (!this.component.props.static) this.world.handles.noteSwitch(this);
  }

  noteVisibility(): void {
    // Mirrors and probes hide things for their own renders, in every frame.
    if (this.isConnected && !this.world.overrides.isApplied) this.world.handles.enlist(this);
  }

  /** Each message is reported once. */
  fail(error: Error): void {
    if (!this.reported?.has(error.message)) this.report(error);
    (this.reported ??= new Set()).add(error.message);
  }

  report(error: Error): void {
    this.world.report(error, this.component.props.onError);
  }

  onFile(): void {
    this.followModel();
    this.needsPoll = true;
    this.wake();
  }

  setInstance(id: string | number, change: LODInstanceChange): void {
    const { instances } = this.component;
    if (!instances) throw new Error('r3f-lod: setInstance needs a <ScreenLOD> that has instances.');
    instances.change(id, change);
    this.wakeForEdit();
  }

  setPart(id: string, style: LODPartStyle | null): void {
    this.component.styles.set(id, style);
    this.wakeForEdit();
  }

  measureCopies(): Box3 {
    const bounds = this.content!.measure();
    return this.component.instances?.measure(bounds) ?? bounds;
  }

  measurePart(id: string, target: Box3): Box3 {
    const { content, component } = this;
    if (!content || component.copyCount === 0) return target.makeEmpty();
    return content.measurePart(id, component.getCopyMatrix(0, matrix), target);
  }

  /** False when that has dealt with the group's children too. */
  raycast(raycaster: Raycaster, hits: Intersection[]): false | undefined {
    this.content?.raycast(raycaster, hits);
    return this.content?.root === this.group ? false : undefined;
  }

  acceptHit(hit: Intersection): boolean | undefined {
    return this.content?.acceptHit?.(hit);
  }

  private wakeForEdit(): void {
    if (this.isConnected) this.world.handles.wakeForEdit(this);
  }

  private followRequest(request: ModelRequest | null): void {
    const key = request ? keyOfRequest(request) : '';
    if (key === this.requestKey) return;
    const { graphs, files } = this.world;
    this.requestKey = key;
    this.hasAnnounced = false;
    this.content?.dispose();
    this.model?.dispose();
    this.content = null;
    this.model = request && new OpenModel(request, graphs, files, this);
    this.followModel();
    this.wake();
  }

  private followModel(): void {
    const { component, world, watch } = this;
    const { graph = null, tileset, puppet } = this.model ?? {};
    if (this.content && this.content.model === (graph ?? tileset)) return;
    this.content?.dispose();
    this.content = graph ? new GraphContent(graph, component, world) : (tileset?.show(component) ?? null);
    watch.graph = graph;
    watch.authoredId = -1;
    component.hasMoved = true;
    if (puppet) this.group.add(puppet);
    this.followShadows();
  }

  /** A mounted copy takes the component's shadow flags, as the batches do. */
  private followShadows(): void {
    const { castShadow, receiveShadow } = this.group;
    this.model?.puppet?.traverse(
      (object) => 'isMesh' in object && Object.assign(object, { castShadow, receiveShadow }),
    );
  }

  private announce(content: Content, { animations }: OpenModel): void {
    const { component } = this;
    this.hasAnnounced = true;
    if (!component.props.onLoad) return;
    queueMicrotask(() => component.props.onLoad?.({ bounds: content.measure(), parts: content.parts, animations }));
  }
}
