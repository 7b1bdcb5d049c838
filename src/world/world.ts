import type { Material, Mesh, WebGLRenderer } from 'three';
import { Clock } from '../core/clock';
import { Notices } from '../core/notices';
import { Population } from '../core/population';
import { Scripts, type Lazy } from '../core/scripts';
import { SharedPool } from '../core/shared-pool';
import { SlicedJobs } from '../core/sliced-jobs';
import type { LODStore } from '../core/store';
import { Graphs } from '../graph/graphs';
import { Watches } from '../graph/watch/watches';
import { MeshCaster } from '../picking/mesh-caster';
import type { Backend } from '../render/backend';
import { createBackend } from '../render/create-backend';
import { MeshMaterials } from '../render/mesh-materials';
import { Views } from '../render/views';
import { BuiltSources } from '../sources/built/built-sources';
import { Feeds } from '../sources/feeds';
import { ModelFiles, type TilesetOpener } from '../sources/files/model-files';
import { Overrides } from '../style/overrides';
import { StyledTrees } from '../style/styled-tree';
import { WorkerPool } from '../worker/worker-pool';
import { Ancestry } from './ancestry';
import { AuthoredLevels } from './content/authored-levels';
import type { OpenTileset } from './content/content';
import type { Crowd } from './content/crowd';
import { PieceLevels } from './content/piece-levels';
import type { SkinnedMeshes } from './content/skinned-meshes';
import { Fades } from './fades';
import { Handles } from './handles';
import type { LODSwitch } from './switch-event';
import type { WorldOptions } from './world-options';
import { WorldRoot } from './world-root';

/** One `<LODWorld>`: puts together all that its components share, and hands each part what it needs. */
export class World {
  readonly options: WorldOptions = {};
  readonly notices = new Notices();
  readonly clock = new Clock();
  readonly population = new Population<Crowd>();

  readonly switchListeners = new Set<(event: LODSwitch) => void>();
  readonly watches = new Watches(this.clock, this.population.sections);
  private readonly jobs = new SlicedJobs();
  private readonly workers = new WorkerPool(this.options, this.jobs, () => this.redraw());
  private readonly scripts = new Scripts(
    () => this.redraw(),
    (error) => this.report(error),
  );
  private readonly authored = new AuthoredLevels(this.workers);
  readonly caster = new MeshCaster(this.jobs, this.workers);
  readonly partShapes = this.scripts.lazy('<LODPart> has no geometry', () => import('./part/part-shape'));

  readonly backend: Backend;
  readonly views: Views;
  readonly overrides: Overrides;
  readonly fades: Fades;
  readonly ancestry: Ancestry;
  readonly root: WorldRoot;
  readonly handles: Handles;
  readonly graphs: Graphs;
  readonly files: ModelFiles<OpenTileset>;
  readonly feeds: Feeds;
  readonly trees: StyledTrees;
  readonly pieceLevels: PieceLevels;
  /** Null where they stay as three draws them. */
  readonly skinned: Lazy<SkinnedMeshes> | null;
  private readonly materials: MeshMaterials;
  private readonly sources: BuiltSources;

  isOpen = false;
  /** True from a change until a frame has selected for it. */
  isFrameDue = true;
  /** Set by the frame. */
  requestReport = (): void => {};

  constructor(
    renderer: WebGLRenderer,
    readonly store: LODStore,
    readonly invalidate: () => void,
  ) {
    const { population, scripts, notices, jobs, workers } = this;
    const backend = (this.backend = createBackend(renderer, population.placements, scripts, notices));
    this.views = new Views(population, backend, store.getState(), scripts);
    this.overrides = new Overrides(backend);
    this.fades = new Fades(this.overrides);
    this.ancestry = new Ancestry(this.overrides);
    this.root = new WorldRoot(this.ancestry, backend);
    this.handles = new Handles(this.clock, jobs, this.ancestry, this);
    this.graphs = new Graphs(
      this.watches,
      backend.isPlain ? null : { jobs, models: new SharedPool(), claim: backend.claim },
    );
    this.files = new ModelFiles(renderer, this.options, {
      importStreaming: () => this.importStreaming(),
      warn: (text) => notices.warn(text),
    });
    this.feeds = new Feeds(store, () => this.ownBytes);
    this.sources = new BuiltSources(workers, backend);
    this.materials = new MeshMaterials(backend.createMaterial);
    this.trees = new StyledTrees(this.materials);
    this.pieceLevels = new PieceLevels(this.sources, this.trees, this.authored);
    this.skinned = backend.isPlain
      ? null
      : scripts.lazy('animated meshes are drawn at full detail', async () => {
          const { SkinnedMeshes } = await import('./content/skinned-meshes');
          return new SkinnedMeshes(population, jobs, workers, backend);
        });
  }

  /** Of the kit's own geometry, bakes and batches, what is streamed aside. */
  get ownBytes(): number {
    return this.sources.bytes + this.backend.bytes + (this.skinned?.loaded?.bytes ?? 0);
  }

  /** Loads and builds that are waiting or under way. */
  get pendingWork(): number {
    return this.files.loadingCount + this.feeds.pending + this.scripts.pending + this.jobs.size + this.workers.size;
  }

  /** True when the next frame would differ from the last, even with nothing new. */
  get isAnimating(): boolean {
    return this.fades.isMoving || this.handles.hasPatient || this.views.main.list.fades > 0 || this.backend.hasBacklog;
  }

  get isSettled(): boolean {
    return !this.isAnimating && this.pendingWork === 0 && !this.isFrameDue;
  }

  requestFrame(): void {
    this.isFrameDue = true;
    if (!this.isOpen) return;
    this.invalidate();
    this.reportUnrest();
  }

  /** At once, so that nobody takes the world for the settled one that it was. */
  reportUnrest(): void {
    if (this.store.getState().settled && !this.isSettled) this.store.setState({ settled: false });
    this.requestReport();
  }

  /** Has every view selected again. */
  redraw(): void {
    this.population.version++;
    this.requestFrame();
  }

  report(error: Error, handler = this.options.onError): void {
    queueMicrotask(() => (handler ?? console.error)(error));
  }

  /** Frees what nobody uses any more, users before what they use. Not during a render. */
  sweep(): void {
    const { views, files } = this;
    const hasFreedChains = this.authored.sweep();
    const hasFreedTrees = this.trees.sweep();
    this.sources.sweep();
    const hasFreedMaterials = this.materials.sweep();
    this.graphs.sweep();
    files.sweep();
    files.idleTextures.sweep(this.clock.now, this.listDrawnMaterials);
    this.skinned?.loaded?.builds.sweep();
    if (views.passes.sweep(hasFreedChains || hasFreedTrees || hasFreedMaterials)) this.backend.sweep();
  }

  /** Call once its components have gone. It may be used again. */
  free(): void {
    this.sweep();
    for (const part of [this.handles, this.views.passes, this.workers, this.files, this.overrides, this.backend])
      part.dispose();
    this.jobs.clear();
  }

  private readonly listDrawnMaterials = (): Material[] => {
    const levels = new Set(this.views.passes.list().flatMap(({ list }) => list.levels.slice(0, list.length)));
    const loose = this.handles.listLoose(true);
    return [
      ...[...levels].flatMap(({ draws }) => draws.map(({ materials }) => materials.spec.base)),
      ...loose.flatMap((object) => (object as Partial<Mesh>).material ?? []),
    ];
  };

  /** The first tiles of most tilesets are bakes. */
  private async importStreaming(): Promise<TilesetOpener<OpenTileset>> {
    const [{ openTileset }] = await Promise.all([import('./content/streaming'), this.backend.bakes?.load()]);
    return (file, reopen) => openTileset(this, file, reopen);
  }
}
