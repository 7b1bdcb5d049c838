import { Group, type AnimationClip, type Object3D, type SkinnedMesh } from 'three';
import { clone as cloneWithBones } from 'three/addons/utils/SkeletonUtils.js';
import { identityOf } from '../../core/hasher';
import type { AuthoredThresholds } from '../../core/thresholds';
import { ImposterGroup, LevelGroup, type Disguise } from '../groups';
import type { PlacedTiles } from '../streaming/placed-tiles';
import { Template } from '../template/template';
import type { ModelFile } from './model-files';
import type { Owner } from './owner';

/** Where a component's model comes from. The first of `urls`, `object` and `jsx` that is given counts. */
export interface SourceRequest {
  urls: readonly string[] | null;
  fallbackUrl: string | null;
  object: Object3D | null;
  /** The group that holds the component's children. */
  jsx: Object3D;
  /** True when the model is drawn as copies, so that what is mounted of it stays hidden. */
  hasInstances: boolean;
  authored: AuthoredThresholds | null;
  /** For a URL or an object that is drawn as its impostor. */
  disguise: Disguise | null;
}

export function sourceKey({ urls, fallbackUrl, object, jsx, hasInstances, authored, disguise }: SourceRequest): string {
  return JSON.stringify([urls, fallbackUrl, identityOf(object ?? jsx), hasInstances, authored, disguise]);
}

/** Turns a request into a template: at once, or as its files arrive. Templates of the same model are shared. */
export class Source {
  template: Template | null = null;
  /** Set in place of a template when the file is a tileset. */
  tiles: PlacedTiles | null = null;
  animations: AnimationClip[] = [];
  private files: ModelFile[] = [];
  private readonly closers: (() => void)[] = [];
  private readonly reported = new Set<ModelFile>();
  /** A copy of an animated model, mounted so that a mixer finds its nodes. */
  private puppet: Object3D | null = null;
  private isShared = false;

  constructor(
    private readonly request: SourceRequest,
    private readonly owner: Owner,
  ) {
    const { urls, object, jsx, hasInstances, authored } = request;
    if (urls) this.files = urls.map((url) => this.open(url));
    else if (object) this.share([object], () => (authored ? object.children : [object]));
    else this.adopt(new Template(jsx, !hasInstances, authored, owner.world.workshop), false);
    if (urls) this.followFiles();
  }

  /** True once every file has loaded or failed. */
  get isComplete(): boolean {
    return !this.files.some((file) => file.isLoading);
  }

  dispose(): void {
    this.adopt(null, false);
    this.tiles?.dispose();
    for (const close of this.closers) close();
  }

  private open(url: string): ModelFile {
    const [file, close] = this.owner.world.files.open(url, () => this.followFiles());
    this.closers.push(close);
    return file;
  }

  private followFiles(): void {
    const { request, owner } = this;
    if (this.files[0].error && request.fallbackUrl && this.closers.length === this.files.length) {
      owner.world.report(this.files[0].error, owner.props.onError);
      this.files[0] = this.open(request.fallbackUrl);
    }
    for (const file of this.files) {
      if (file.error && !this.reported.has(file)) owner.world.report(file.error, owner.props.onError);
      if (file.error) this.reported.add(file);
    }
    const { model } = this.files[0];
    this.animations = model?.animations ?? [];
    const { tileset } = this.files.find((file) => file.tileset) ?? {};
    if (this.tiles && this.tiles.tileset !== tileset) {
      this.tiles.dispose();
      this.tiles = null;
    }
    if (tileset && (request.authored || request.disguise)) {
      owner.fail(new Error('r3f-lod: a tileset has its own levels. Give it to a plain <ScreenLOD> as its only src.'));
    }
    if (request.authored) this.shareLevels();
    else if (tileset) this.tiles ??= tileset.place(owner);
    else if (model && this.animations.length > 0 && !request.disguise) this.mountPuppet(model.scene);
    else if (model) this.share([model.scene], () => [model.scene]);
    owner.pollSoon();
  }

  /** The template stays as files arrive, so that each level fades in over its stand-in. */
  private shareLevels(): void {
    const { files } = this;
    if (!files.some((file) => file.model)) return;
    const { children } = this.share(files, () => files.map(() => new LevelGroup())).root.object;
    files.forEach(({ model }, level) => hold(children[level], model ? [model.scene] : []));
  }

  /** `sources` are what it is made from, and `listChildren` gives the children of its root. */
  private share(sources: readonly object[], listChildren: () => Object3D[]): Template {
    const { authored, disguise } = this.request;
    const { templates, workshop } = this.owner.world;
    const template = templates.acquire(JSON.stringify([sources.map(identityOf), authored, disguise]), () => {
      const root = hold(disguise ? new ImposterGroup(disguise) : new Group(), listChildren());
      return new Template(root, false, authored, workshop);
    });
    this.adopt(template, true);
    return template;
  }

  private mountPuppet(scene: Object3D): void {
    const { group, world } = this.owner;
    const { hasInstances } = this.request;
    const puppet = new Group().add(cloneWithBones(scene));
    puppet.visible = !hasInstances;
    this.adopt(new Template(puppet, !hasInstances, null, world.workshop), false);
    group.add((this.puppet = puppet));
  }

  /** A mounted copy takes the component's shadow flags, as the batches do. */
  followShadows(): void {
    const { castShadow, receiveShadow } = this.owner.group;
    this.puppet?.traverse((object) => 'isMesh' in object && Object.assign(object, { castShadow, receiveShadow }));
  }

  private adopt(template: Template | null, isShared: boolean): void {
    const { template: old, owner, puppet } = this;
    old?.users.delete(owner);
    if (old && this.isShared) owner.world.templates.release(old);
    else old?.dispose();
    puppet?.removeFromParent().traverse((object) => (object as Partial<SkinnedMesh>).skeleton?.dispose());
    this.puppet = null;
    this.template = template;
    this.isShared = isShared;
    template?.users.add(owner);
  }
}

/** Lists objects under a group without becoming their parent, so that the user's graph stays as it is. */
function hold(group: Object3D, children: Object3D[]): Object3D {
  group.children = children;
  return group;
}
