import { Group, type AnimationClip, type Object3D, type SkinnedMesh } from 'three';
import { clone as cloneWithBones } from 'three/addons/utils/SkeletonUtils.js';
import { identityOf } from '../../core/hasher';
import type { Graph } from '../../graph/graph';
import type { Graphs } from '../../graph/graphs';
import { ImposterGroup, LevelGroup } from '../../graph/groups';
import type { ModelFile, ModelFiles } from '../../sources/files/model-files';
import type { OpenTileset } from '../content/content';
import type { ModelRequest } from './props';

export interface ModelListener {
  /** A file has loaded or failed. */
  onFile(): void;
  /** For each failure of a file, where `fail` tells each message once. */
  report(error: Error): void;
  fail(error: Error): void;
}

export function keyOfRequest({
  urls,
  fallbackUrl,
  object,
  jsx,
  hasInstances,
  authored,
  disguise,
}: ModelRequest): string {
  return JSON.stringify([urls, fallbackUrl, identityOf(object ?? jsx), hasInstances, authored, disguise]);
}

/** Turns a request into a graph or a tileset: at once, or as its files arrive. */
export class OpenModel {
  graph: Graph | null = null;
  tileset: OpenTileset | null = null;
  animations: AnimationClip[] = [];
  /** A copy of an animated model, to be mounted so that a mixer finds its nodes. */
  puppet: Object3D | null = null;
  private files: ModelFile<OpenTileset>[] = [];
  private readonly closers: (() => void)[] = [];
  private readonly reported = new Set<ModelFile<OpenTileset>>();

  constructor(
    private readonly request: ModelRequest,
    private readonly graphs: Graphs,
    private readonly library: ModelFiles<OpenTileset>,
    private readonly listener: ModelListener,
  ) {
    const { urls, object, jsx, hasInstances, authored } = request;
    if (urls) this.files = urls.map((url) => this.open(url));
    else if (object) this.share([object], () => (authored ? object.children : [object]));
    else this.graph = graphs.create(jsx, !hasInstances, authored);
    if (urls) this.followFiles();
  }

  /** True once every file has loaded or failed. */
  get isComplete(): boolean {
    return !this.files.some((file) => file.isLoading);
  }

  dispose(): void {
    this.adopt(null);
    for (const close of this.closers) close();
  }

  private open(url: string): ModelFile<OpenTileset> {
    const [file, close] = this.library.open(url, () => {
      this.followFiles();
      this.listener.onFile();
    });
    this.closers.push(close);
    return file;
  }

  private followFiles(): void {
    const { request, listener, files } = this;
    if (files[0].error && request.fallbackUrl && this.closers.length === files.length) {
      listener.report(files[0].error);
      files[0] = this.open(request.fallbackUrl);
    }
    for (const file of files) {
      if (file.error && !this.reported.has(file)) listener.report(file.error);
      if (file.error) this.reported.add(file);
    }

    const { model } = files[0];
    const { tileset } = files.find((file) => file.tileset) ?? {};
    this.animations = model?.animations ?? [];
    if (tileset && (request.authored || request.disguise))
      listener.fail(
        new Error('r3f-lod: a tileset has its own levels. Give it to a plain <ScreenLOD> as its only src.'),
      );
    if (request.authored) this.shareLevels();
    else if (tileset) this.tileset = tileset;
    else if (model && this.animations.length > 0 && !request.disguise) this.createPuppet(model.scene);
    else if (model) this.share([model.scene], () => [model.scene]);
  }

  /** The graph stays as files arrive, so that each level fades in over its fallback. */
  private shareLevels(): void {
    const { files } = this;
    if (!files.some((file) => file.model)) return;
    const { children } = this.share(files, () => files.map(() => new LevelGroup())).root.object;
    files.forEach(({ model }, level) => hold(children[level], model ? [model.scene] : []));
  }

  /** `sources` are what it is made from, and `listChildren` gives the children of its root. */
  private share(sources: readonly object[], listChildren: () => Object3D[]): Graph {
    const { authored, disguise } = this.request;
    const key = JSON.stringify([sources.map(identityOf), authored, disguise]);
    const createRoot = (): Object3D => hold(disguise ? new ImposterGroup(disguise) : new Group(), listChildren());
    this.adopt(this.graphs.share(key, createRoot, authored));
    return this.graph!;
  }

  private createPuppet(scene: Object3D): void {
    const puppet = new Group().add(cloneWithBones(scene));
    puppet.visible = !this.request.hasInstances;
    this.adopt(this.graphs.create(puppet, puppet.visible, null));
    this.puppet = puppet;
  }

  private adopt(graph: Graph | null): void {
    if (this.graph) this.graphs.release(this.graph);
    this.puppet?.removeFromParent().traverse((object) => (object as Partial<SkinnedMesh>).skeleton?.dispose());
    this.puppet = null;
    this.graph = graph;
  }
}

/** Lists objects under a group without becoming their parent, so that the app's graph stays as it is. */
function hold(group: Object3D, children: Object3D[]): Object3D {
  group.children = children;
  return group;
}
