import type { Camera, Object3D, WebGLRenderer } from 'three';
import { Population } from '../core/population';
import { SharedPool } from '../core/shared-pool';
import { SlicedJobs } from '../core/sliced-jobs';
import type { LODStore } from '../core/store';
import type { Pass } from '../render/pass';
import { RenderHooks, type RenderListener } from '../render/render-hooks';
import { AfterFrame } from './after-frame';
import { WorldRoot } from './bypass';
import { FovLink } from './camera-fov';
import { openWorlds } from './debug-link';
import { Dissolves } from './dissolve';
import { Feeds } from './feed';
import { LazyFigures } from './figures/lazy-figures';
import { Lazy, type ScriptHost } from './lazy';
import { Library } from './models/library';
import { WorkerPool } from './models/worker-pool';
import { Notices } from './notices';
import { Owners } from './owners';
import { RayTrees } from './picking/ray-trees';
import type { Crowd } from './placing/crowd';
import { ModelFiles } from './placing/model-files';
import type { LODSwitch } from './switch-event';
import type { Template } from './template/template';
import { Veils } from './veils';
import { Views } from './views';
import { Ancestry } from './watch/ancestry';
import type { Workshop } from './workshop';
import type { WorldOptions } from './world-options';

/** What the world needs of the canvas in each frame. */
export interface Frame {
  camera: Camera;
  size: { width: number; height: number };
  frameloop: 'always' | 'demand' | 'never';
}

/** A longer frame counts as this, so that a fade after a rest or a stall still shows steps. */
const MOST_FRAME_SECONDS = 0.1;
/** A demand loop that starts after a rest of this long may have missed anything, and compares everything. */
const REST_SECONDS = 0.25;

/** One `<LODWorld>`: its components' placements, and the loop that selects and draws them. */
export class World implements RenderListener, ScriptHost {
  readonly hooks = new RenderHooks(this);
  readonly options: WorldOptions = {};
  readonly population = new Population<Crowd>();
  readonly templates = new SharedPool<string, Template>();
  readonly veils = new Veils();
  readonly ancestry = new Ancestry(this.veils);
  readonly root = new WorldRoot(this.ancestry);
  readonly dissolves = new Dissolves(this);
  readonly owners = new Owners(this);
  readonly feeds = new Feeds();
  readonly figures = new LazyFigures(this);
  readonly partShapes = new Lazy(this, '<LODPart> has no geometry', () => import('./placing/part-shape'));
  readonly notices = new Notices();
  readonly switchListeners = new Set<(event: LODSwitch) => void>();
  readonly workshop: Workshop;
  readonly files: ModelFiles;
  readonly rayTrees: RayTrees;
  readonly views: Views;
  readonly afterFrame: AfterFrame;
  isOpen = false;
  pendingScripts = 0;

  private readonly fov: FovLink;
  private frame: Frame | null = null;
  private wasRendered = false;
  /** True while things keep changing after the loop has run, so that selecting in the loop would be wasted. */
  private changesComeLate = false;

  constructor(
    readonly renderer: WebGLRenderer,
    readonly store: LODStore,
    private readonly invalidate: () => void,
  ) {
    const library = new Library(this, new WorkerPool(this.options, () => this.requestFrame()));
    this.workshop = {
      clock: { now: 0, polls: 0, thorough: false },
      jobs: new SlicedJobs(),
      materials: new SharedPool(),
      sections: this.population.sections,
      library,
    };
    this.files = new ModelFiles(this);
    this.rayTrees = new RayTrees(this.workshop);
    this.views = new Views(this.population, renderer, store.getState(), this);
    this.views.selector.picker.onSwitch = (id, from, to, distance) => this.noteSwitch(id, from, to, distance);
    this.afterFrame = new AfterFrame(this);
    this.fov = new FovLink(store);
  }

  /** The active camera, once there has been a frame. */
  get camera(): Camera | undefined {
    return this.frame?.camera;
  }

  /** Loads and builds that are waiting or under way. */
  get pendingWork(): number {
    const { workshop, files, feeds, figures } = this;
    const loads = files.loadingCount + feeds.pending + figures.pending + this.pendingScripts;
    return loads + workshop.jobs.size + workshop.library.workers.size;
  }

  /** True when the next frame would differ from the last, even with nothing new. */
  get isAnimating(): boolean {
    const { main, passes } = this.views;
    return this.dissolves.isMoving || this.owners.hasAwake || main.list.fades > 0 || passes.pools.hasBacklog;
  }

  get isSettled(): boolean {
    return !this.isAnimating && this.pendingWork === 0 && this.views.main.selectedAt === this.population.version;
  }

  /** Starts following the store. Returns what stops that and frees what the components have let go of; it may be opened again. */
  open(): () => void {
    this.isOpen = true;
    openWorlds.set(this.store, this);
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

  /** The kit's one frame callback. */
  tick(frame: Frame, seconds: number): void {
    const { views, workshop } = this;
    // Frames that are stepped by hand may follow each other with no microtask between.
    if (this.afterFrame.isSweepDue) this.afterFrame.run();
    const { camera } = (this.frame = frame);
    const step = Math.min(Math.max(seconds, 0), MOST_FRAME_SECONDS) || 0;
    workshop.clock.now += step;
    const hasRested = frame.frameloop === 'demand' && seconds > REST_SECONDS;
    workshop.clock.thorough ||= hasRested;
    views.nextFrame(hasRested ? null : seconds, this.pendingWork > 0);
    this.fov.follow(camera);
    this.dissolves.advance(step);
    this.veils.nextFrame();
    if (this.feeds.size > 0) for (const feed of this.feeds) feed.beforeFrame?.(frame);

    if (!this.wasRendered) {
      this.root.updateWorldMatrix(true, false);
      this.root.updateMatrixWorld(true);
      this.sync();
    }
    if (!this.wasRendered || !(this.changesComeLate || this.owners.hasAwake || this.renderer.xr.isPresenting)) {
      camera.updateWorldMatrix(true, false);
      if (views.followMain(camera, frame.size) || this.isAnimating || views.wantsFrame)
        views.selectMain(workshop.clock.now, true);
      this.endSelection();
    }
    this.wasRendered = false;
  }

  beginView(camera: Camera): Object3D[] {
    const { views, frame, renderer, population } = this;
    const { now } = this.workshop.clock;
    views.beginRender();
    this.sync();
    let pass = views.main;
    if (frame && (camera === frame.camera || (renderer.xr.isPresenting && camera === renderer.xr.getCamera()))) {
      const isLate = views.followMain(camera, frame.size);
      const isDue = (this.isAnimating || views.wantsFrame) && pass.selection.now !== now;
      if (isLate || isDue || population.unculled.size > 0) views.selectMain(now, !this.wasRendered);
      if (this.owners.syncSwitched()) views.selectMain(now, !this.wasRendered);
      if (!this.wasRendered) this.changesComeLate = isLate;
      this.wasRendered = true;
      this.endSelection();
    } else pass = this.showOther(camera);
    this.beginListing(pass, false);
    return pass.offer();
  }

  beginShadow(shadowCamera: Camera): Object3D[] {
    const pass = this.views.showShadow(shadowCamera);
    this.beginListing(pass, true);
    return pass.offer();
  }

  endListing(): void {
    this.figures.loaded?.swapper.takeOff();
    this.veils.takeOff();
    this.ancestry.closeBypasses();
  }

  /** Such as a mirror's, or that of drei's `ContactShadows`, which overrides the materials. */
  private showOther(camera: Camera): Pass {
    const pass = this.views.passes.passFor(camera, 0);
    const skipsBakes = this.root.isOverridden;
    if (skipsBakes !== pass.selection.skipsBakes) pass.selectedAt = -1;
    pass.selection.skipsBakes = skipsBakes;
    return this.views.showOther(camera);
  }

  private beginListing(pass: Pass, isShadow: boolean): void {
    this.workshop.library.fitMaps(pass, this.workshop.clock.now);
    this.ancestry.openBypasses();
    this.veils.putOn(isShadow);
    this.figures.loaded?.putOn(pass);
  }

  private sync(): void {
    this.owners.sync();
    this.figures.loaded?.follow();
    this.afterFrame.isSweepDue = true;
  }

  private noteSwitch(id: number, from: number, to: number, distance: number): void {
    const { population } = this;
    const { owner, piece } = population.placements.owners[id]!.placed;
    if (piece.set && !owner.props.static) this.owners.noteSwitch(owner);
    this.afterFrame.noteSwitch(id, from, to, distance);
  }

  private endSelection(): void {
    if (this.isAnimating || this.views.wantsFrame) this.invalidate();
    this.afterFrame.reporter.reportUnrest();
    this.afterFrame.request();
  }

  private free(): void {
    this.afterFrame.dispose();
    this.owners.dispose();
    for (const thing of [this.views.passes, this.workshop.library, this.files, this.veils, this.hooks]) thing.dispose();
    this.workshop.jobs.clear();
    this.store.setState({ settled: false });
  }
}
