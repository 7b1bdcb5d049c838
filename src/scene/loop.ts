import type { Camera, Object3D } from 'three';
import type { Pass } from '../render/pass';
import { RenderHooks, type RenderListener } from '../render/render-hooks';
import { FovLink } from './camera-fov';
import type { World } from './world';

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

/** What a world does in each frame: in its `useFrame`, and as three renders it for each camera and light. */
export class Loop implements RenderListener {
  readonly hooks = new RenderHooks(this);
  readonly fov: FovLink;
  private frame: Frame | null = null;
  private wasRendered = false;
  /** True while things keep changing after `tick` has run, so that selecting there would be wasted. */
  private changesComeLate = false;

  constructor(private readonly world: World) {
    this.fov = new FovLink(world.store);
  }

  /** The active camera, once there has been a frame. */
  get camera(): Camera | undefined {
    return this.frame?.camera;
  }

  /** The kit's one frame callback. */
  tick(frame: Frame, seconds: number): void {
    const { views, owners, root, renderer, afterFrame, workshop } = this.world;
    // Frames that are stepped by hand may follow each other with no microtask between.
    if (afterFrame.isSweepDue) afterFrame.run();
    this.advance((this.frame = frame), seconds);
    if (!this.wasRendered) {
      root.updateWorldMatrix(true, false);
      root.updateMatrixWorld(true);
      this.sync();
    }
    if (!this.wasRendered || !(this.changesComeLate || owners.hasAwake || renderer.xr.isPresenting)) {
      frame.camera.updateWorldMatrix(true, false);
      if (views.followMain(frame.camera, frame.size) || this.wantsFrame) views.selectMain(workshop.clock.now, true);
      this.endSelection();
    }
    this.wasRendered = false;
  }

  beginView(camera: Camera): Object3D[] {
    const { frame } = this;
    const { views, renderer } = this.world;
    views.beginRender();
    this.sync();
    const isMain = camera === frame?.camera || (renderer.xr.isPresenting && camera === renderer.xr.getCamera());
    return this.beginListing(frame && isMain ? this.showMain(camera, frame) : this.showOther(camera), false);
  }

  beginShadow(shadowCamera: Camera): Object3D[] {
    return this.beginListing(this.world.views.showShadow(shadowCamera), true);
  }

  endListing(): void {
    const { figures, veils, ancestry } = this.world;
    figures.loaded?.swapper.takeOff();
    veils.takeOff();
    ancestry.closeBypasses();
  }

  private get wantsFrame(): boolean {
    return this.world.isAnimating || this.world.views.wantsFrame;
  }

  /** Moves on all that follows time. */
  private advance(frame: Frame, seconds: number): void {
    const { views, workshop, dissolves, veils, entrance, feeds } = this.world;
    const step = Math.min(Math.max(seconds, 0), MOST_FRAME_SECONDS) || 0;
    const hasRested = frame.frameloop === 'demand' && seconds > REST_SECONDS;
    workshop.clock.now += step;
    workshop.clock.thorough ||= hasRested;
    views.nextFrame(hasRested ? null : seconds);
    this.fov.follow(frame.camera);
    dissolves.advance(step);
    veils.nextFrame();
    entrance.nextFrame();
    if (feeds.size > 0) for (const feed of feeds) feed.beforeFrame?.(frame);
  }

  /** Mends the selection of `tick` for whatever has changed since. */
  private showMain(camera: Camera, { size }: Frame): Pass {
    const { views, owners, population, workshop } = this.world;
    const { now } = workshop.clock;
    const isLate = views.followMain(camera, size);
    const isDue = this.wantsFrame && views.main.selection.now !== now;
    if (isLate || isDue || population.unculled.size > 0) views.selectMain(now, !this.wasRendered);
    if (owners.syncSwitched()) views.selectMain(now, !this.wasRendered);
    if (!this.wasRendered) this.changesComeLate = isLate;
    this.wasRendered = true;
    this.endSelection();
    return views.main;
  }

  /** Such as a mirror's, or that of drei's `ContactShadows`, which overrides the materials. */
  private showOther(camera: Camera): Pass {
    const { views, root } = this.world;
    const pass = views.passes.passFor(camera, 0);
    const skipsBakes = root.isOverridden;
    if (skipsBakes !== pass.selection.skipsBakes) pass.selectedAt = -1;
    pass.selection.skipsBakes = skipsBakes;
    return views.showOther(camera);
  }

  private beginListing(pass: Pass, isShadow: boolean): Object3D[] {
    const { batching, workshop, ancestry, veils, figures } = this.world;
    batching.loaded?.library.fitMaps(pass, workshop.clock.now);
    ancestry.openBypasses();
    veils.putOn(isShadow);
    figures.loaded?.putOn(pass);
    return pass.offer();
  }

  private sync(): void {
    const { owners, figures, afterFrame } = this.world;
    owners.sync();
    figures.loaded?.follow();
    afterFrame.isSweepDue = true;
  }

  private endSelection(): void {
    const { world } = this;
    if (this.wantsFrame) world.invalidate();
    world.afterFrame.reporter.reportUnrest();
    world.afterFrame.request();
  }
}
