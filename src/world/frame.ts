import type { Camera, Object3D } from 'three';
import { DEFAULT_SETTINGS, type LODSettings } from '../core/settings';
import { changeFinders } from '../core/store';
import type { RenderListener } from '../render/backend';
import type { Pass } from '../render/passes';
import { FovLink } from './camera-fov';
import { openWorlds } from './open-worlds';
import { Reporter } from './reporter';
import { describeSwitch, type LODSwitch } from './switch-event';
import type { World } from './world';

/** What the world needs of the canvas in each frame. */
export interface Canvas {
  camera: Camera;
  size: { width: number; height: number };
  frameloop: 'always' | 'demand' | 'never';
}

/** A longer frame counts as this, so that a fade after a rest or a stall still shows steps. */
const MOST_FRAME_SECONDS = 0.1;
/** A demand loop that starts after a rest of this long may have missed anything, and compares everything. */
const REST_SECONDS = 0.25;
const SETTING_NAMES = Object.keys(DEFAULT_SETTINGS) as (keyof LODSettings)[];
const NO_MESHES: Object3D[] = [];

/**
 * What a world does in each frame, as phases.
 *
 * - In its `useFrame`: **advance** what follows time, then **select** for the main camera.
 * - As three renders it: **watch** the scene, **select** again if need be, and **list** what that camera or light draws.
 * - Once the frame is over: **sweep** what has gone, then **report** to the app.
 */
export class Frame implements RenderListener {
  private readonly fov: FovLink;
  private readonly reporter: Reporter;
  private readonly switches: LODSwitch[] = [];
  private canvas: Canvas | null = null;
  private wasRendered = false;
  /** True while things keep changing after `tick` has run, so that selecting there would be wasted. */
  private changesComeLate = false;
  /** Only after a frame: what a component has let go of, the one that replaces it may want again. */
  private isSweepDue = false;
  private isReportDue = false;

  constructor(readonly world: World) {
    this.fov = new FovLink(world.store);
    this.reporter = new Reporter(world);
    world.backend.listen(this);
    world.views.selector.picker.onSwitch = (id, from, to, distance) => this.noteSwitch(id, from, to, distance);
    world.requestReport = () => {
      if (!this.isReportDue) queueMicrotask(this.finish);
      this.isReportDue = true;
    };
  }

  /** Starts following the store. Returns what stops that and frees what the components have let go of. */
  open(): () => void {
    const { world } = this;
    const { store, views } = world;
    const unsubscribe = store.subscribe((state, before) => {
      views.settings = state;
      const hasNewSetting = SETTING_NAMES.some((name) => state[name] !== before[name]);
      if (hasNewSetting || this.fov.isWished(state.fov, before.fov)) world.redraw();
    });
    changeFinders.set(store, () => this.findChanges());
    openWorlds.set(store, world);
    views.settings = store.getState();
    world.isOpen = true;
    world.redraw();
    return () => {
      unsubscribe();
      world.isOpen = false;
      openWorlds.delete(store);
      changeFinders.delete(store);
      this.fov.release();
      // Its components' clean-ups run after this one, and in StrictMode it is opened again at once.
      queueMicrotask(() => world.isOpen || this.close());
    };
  }

  /** The kit's one frame callback. */
  tick(canvas: Canvas, seconds: number): void {
    const { handles, backend } = this.world;
    // Frames that are stepped by hand may follow each other with no microtask between.
    if (this.isSweepDue) this.finish();
    this.advance((this.canvas = canvas), seconds);
    handles.nextFrame();
    if (!this.wasRendered) this.watchAhead();
    if (!this.wasRendered || !(this.changesComeLate || handles.hasAwake || backend.headset)) this.selectEarly(canvas);
    this.wasRendered = false;
  }

  beginView(camera: Camera | null, heightCssPx: number): Object3D[] {
    const { canvas } = this;
    const { views, backend, root } = this.world;
    views.beginRender();
    this.watch();
    const isMain = canvas && (!camera || camera === canvas.camera || camera === backend.headset);
    if (isMain) return this.list(this.selectLate(camera ?? canvas.camera, canvas));
    // Such as a mirror's, or that of drei's `ContactShadows`, which overrides the materials.
    return camera ? this.list(views.showOther(camera, heightCssPx, root.isOverridden)) : NO_MESHES;
  }

  beginShadow(camera: Camera, heightPx: number): Object3D[] {
    return this.list(this.world.views.showShadow(camera, heightPx));
  }

  endListing(): void {
    const { skinned, overrides, ancestry } = this.world;
    skinned?.loaded?.swapper.restore();
    overrides.restore();
    ancestry.closeBypasses();
  }

  private advance({ camera, size, frameloop }: Canvas, seconds: number): void {
    const { views, clock, overrides, feeds } = this.world;
    const step = Math.min(Math.max(seconds, 0), MOST_FRAME_SECONDS) || 0;
    const hasRested = frameloop === 'demand' && seconds > REST_SECONDS;
    clock.now += step;
    clock.thorough ||= hasRested;
    views.nextFrame(camera, hasRested ? null : seconds);
    this.fov.follow(camera);
    this.advanceFades(step);
    overrides.materials.nextFrame();

    if (feeds.size > 0) for (const feed of feeds) feed.beforeFrame?.(camera, size);
  }

  private advanceFades(seconds: number): void {
    const { fades, views, population } = this.world;
    if (fades.advance(seconds, views.settings.fadeDuration)) population.version++;
  }

  private watch(): void {
    const { handles, population, backend, overrides, skinned } = this.world;
    const { clippingPlanes, localClippingEnabled } = backend.clipping;
    const { version } = overrides;
    if (overrides.isApplied) this.endListing();
    if (handles.sync()) population.version++;
    if (population.sections.follow(clippingPlanes, localClippingEnabled)) population.version++;
    if (overrides.version !== version) this.advanceFades(0);
    skinned?.loaded?.follow();
    this.isSweepDue = true;
  }

  /** Without waiting for three to update the world matrices. */
  private watchAhead(): void {
    const { root } = this.world;
    root.updateWorldMatrix(true, false);
    root.updateMatrixWorld(true);
    this.watch();
  }

  private findChanges(): void {
    const { world, canvas } = this;
    if (!canvas) return;
    world.clock.thorough = true;
    this.watchAhead();
    canvas.camera.updateWorldMatrix(true, false);
    if (world.views.followMain(canvas.camera, canvas.size)) world.requestFrame();
  }

  /** Before the render, so that the store and other frame callbacks are up to date. */
  private selectEarly({ camera, size }: Canvas): void {
    const { views, clock } = this.world;
    camera.updateWorldMatrix(true, false);
    if (views.followMain(camera, size) || this.wantsFrame) views.selectMain(clock.now, true);
    this.endSelection();
  }

  /** Mends the early selection for whatever has changed since. */
  private selectLate(camera: Camera, { size }: Canvas): Pass {
    const { views, handles, population, clock } = this.world;
    const isLate = views.followMain(camera, size);
    const isDue = this.wantsFrame && views.main.selection.now !== clock.now;
    if (isLate || isDue || population.unculled.size > 0) views.selectMain(clock.now, !this.wasRendered);
    if (handles.syncSwitched()) {
      population.version++;
      views.selectMain(clock.now, !this.wasRendered);
    }
    if (!this.wasRendered) this.changesComeLate = isLate;
    this.wasRendered = true;
    this.endSelection();
    return views.main;
  }

  private endSelection(): void {
    if (this.wantsFrame) this.world.invalidate();
    this.world.isFrameDue = false;
    this.world.reportUnrest();
  }

  /** Until `endListing`, the scene is as three must find it for this pass. */
  private list({ list, selection, batches }: Pass): Object3D[] {
    const { ancestry, overrides, skinned } = this.world;
    this.world.requestReport();
    ancestry.openBypasses();
    overrides.apply(selection.view.isShadow);
    skinned?.loaded?.apply(list, overrides.materials);
    return batches?.offer() ?? NO_MESHES;
  }

  /** Waits until the frame is over, so that nothing is freed, and no callback of the app runs, inside a render. */
  private readonly finish = (): void => {
    const { world } = this;
    if (!this.isReportDue) return;
    this.isReportDue = false;

    if (world.overrides.isApplied) world.backend.endListing();
    if (!world.isOpen) return;
    if (this.isSweepDue) world.sweep();
    this.isSweepDue = false;
    this.report();
  };

  private report(): void {
    const { options, switchListeners, feeds, store } = this.world;
    while (this.switches.length > 0) {
      for (const event of this.switches.splice(0))
        for (const tell of [options.onSwitch, ...switchListeners]) tell?.(event);
    }
    if (feeds.size > 0) for (const feed of feeds) feed.afterFrame?.(store.getState().settled);
    this.reporter.report();
  }

  private get wantsFrame(): boolean {
    return this.world.isAnimating || this.world.views.wantsFrame;
  }

  private noteSwitch(id: number, from: number, to: number, distance: number): void {
    const { population, views, options, switchListeners } = this.world;
    const { hierarchy, component } = population.placements.owners[id]!;
    if (hierarchy.fallbacks) component.user.noteSwitch();
    if (options.onSwitch || switchListeners.size > 0)
      this.switches.push(describeSwitch(population, views.main.selection, id, { from, to, distance }));
  }

  private close(): void {
    this.world.free();
    this.reporter.dispose();
    this.world.store.setState({ settled: false });
  }
}
