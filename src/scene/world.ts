import type { WebGLRenderer } from 'three';
import { Population } from '../core/population';
import { SharedPool } from '../core/shared-pool';
import { SlicedJobs } from '../core/sliced-jobs';
import type { LODStore } from '../core/store';
import { AfterFrame } from './after-frame';
import { WorldRoot } from './bypass';
import { openWorlds } from './debug-link';
import { Dissolves } from './dissolve';
import { Feeds } from './feed';
import { Lazy, type ScriptHost } from './lazy';
import { createLazyBatching } from './lazy-batching';
import { Loop } from './loop';
import { Notices } from './notices';
import { Owners } from './owners';
import type { Crowd } from './placing/crowd';
import { Entrance } from './placing/entrance';
import { ModelFiles } from './placing/model-files';
import type { LODSwitch } from './switch-event';
import type { Template } from './template/template';
import { Veils } from './veils';
import { Views } from './views';
import { Ancestry } from './watch/ancestry';
import type { Workshop } from './workshop';
import type { WorldOptions } from './world-options';

/** One `<LODWorld>`: all that its components share. */
export class World implements ScriptHost {
  readonly options: WorldOptions = {};
  readonly population = new Population<Crowd>();
  readonly templates = new SharedPool<string, Template>();
  readonly veils = new Veils();
  readonly ancestry = new Ancestry(this.veils);
  readonly root = new WorldRoot(this.ancestry);
  readonly dissolves = new Dissolves(this);
  readonly owners = new Owners(this);
  readonly entrance = new Entrance();
  readonly feeds = new Feeds();
  readonly batching = createLazyBatching(this);
  readonly figures = new Lazy(this, 'animated meshes are drawn at full detail', async () => {
    const [{ Figures }, { library }] = await Promise.all([import('./figures/figures'), this.batching.load()]);
    return new Figures(this, library);
  });
  readonly partShapes = new Lazy(this, '<LODPart> has no geometry', () => import('./placing/part-shape'));
  readonly notices = new Notices();
  readonly switchListeners = new Set<(event: LODSwitch) => void>();
  readonly workshop: Workshop;
  readonly files: ModelFiles;
  readonly views: Views;
  readonly loop: Loop;
  readonly afterFrame: AfterFrame;
  isOpen = false;
  pendingScripts = 0;

  constructor(
    readonly renderer: WebGLRenderer,
    readonly store: LODStore,
    readonly invalidate: () => void,
  ) {
    this.workshop = {
      clock: { now: 0, polls: 0, thorough: false },
      jobs: new SlicedJobs(),
      materials: new SharedPool(),
      sections: this.population.sections,
      chains: new SharedPool(),
      batching: this.batching,
    };
    this.files = new ModelFiles(this);
    this.views = new Views(this.population, renderer, store.getState(), this);
    this.views.selector.picker.onSwitch = (id, from, to, distance) => this.noteSwitch(id, from, to, distance);
    this.afterFrame = new AfterFrame(this);
    this.loop = new Loop(this);
  }

  /** Loads and builds that are waiting or under way. */
  get pendingWork(): number {
    const { workshop, files, feeds, batching } = this;
    const loads = files.loadingCount + feeds.pending + this.pendingScripts;
    return loads + workshop.jobs.size + (batching.loaded?.pending ?? 0);
  }

  /** True when the next frame would differ from the last, even with nothing new. */
  get isAnimating(): boolean {
    const { dissolves, owners, views, batching } = this;
    return dissolves.isMoving || owners.hasAwake || views.main.list.fades > 0 || !!batching.loaded?.hasBacklog;
  }

  get isSettled(): boolean {
    return !this.isAnimating && this.pendingWork === 0 && this.views.main.selectedAt === this.population.version;
  }

  /** Starts following the store. Returns what stops that and frees what the components have let go of; it may be opened again. */
  open(): () => void {
    this.isOpen = true;
    openWorlds.set(this.store, this);
    // Now, so that it comes beside the models and not after them.
    this.batching.want();
    const unsubscribe = this.store.subscribe((state, before) => {
      this.views.settings = state;
      const changed = Object.keys(state).filter(
        (key) => state[key as keyof typeof state] !== before[key as keyof typeof state],
      );
      if (changed.some((key) => key !== 'stats' && key !== 'settled')) this.redraw();
    });
    this.views.settings = this.store.getState();
    this.redraw();
    return () => {
      unsubscribe();
      this.isOpen = false;
      openWorlds.delete(this.store);
      this.loop.fov.release();
      // Its components' clean-ups run after this one, and in StrictMode it is opened again at once.
      queueMicrotask(() => this.isOpen || this.free());
    };
  }

  requestFrame(): void {
    if (!this.isOpen) return;
    this.invalidate();
    this.afterFrame.request();
  }

  /** Has every view selected again. */
  redraw(): void {
    this.population.version++;
    this.requestFrame();
  }

  report(error: Error, handler = this.options.onError): void {
    queueMicrotask(() => (handler ?? console.error)(error));
  }

  private noteSwitch(id: number, from: number, to: number, distance: number): void {
    const { population } = this;
    const { owner, piece } = population.placements.owners[id]!.placed;
    if (piece.set && !owner.props.static) this.owners.noteSwitch(owner);
    this.afterFrame.noteSwitch(id, from, to, distance);
  }

  private free(): void {
    this.afterFrame.dispose();
    this.owners.dispose();
    for (const thing of [this.views.passes, this.batching.loaded?.library, this.files, this.veils, this.loop.hooks])
      thing?.dispose();
    this.workshop.jobs.clear();
    this.store.setState({ settled: false });
  }
}
