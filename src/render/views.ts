import type { ArrayCamera, Camera } from 'three';
import { FrameRateBudget } from '../core/frame-rate-budget';
import { BackOff } from '../core/occlusion/back-off';
import type { Occlusion } from '../core/occlusion/occlusion';
import type { Population } from '../core/population';
import type { Lazy, Scripts } from '../core/scripts';
import { Selector } from '../core/selector';
import type { LODSettings } from '../core/settings';
import { TriangleBudget } from '../core/triangle-budget';
import type { Backend } from './backend';
import type { PaintedCrowd } from './draw';
import { Passes, type Pass } from './passes';

/** Makes every limit so wide that the coarsest level is within it. */
const COARSEST_SCALE = 1e12;

/** Keeps a selection, and the batches that draw it, up to date for each camera and light that renders the world. */
export class Views {
  readonly selector: Selector;
  readonly budget: TriangleBudget;
  readonly passes = new Passes();
  readonly main = this.passes.main;
  /** The active camera, once there has been a frame. */
  camera: Camera | undefined;
  /** Counts the main view's selections. */
  selections = 0;
  /** Keeps the main view's selection for the pose that it has now, wherever the camera goes. */
  isFrozen = false;
  mayOcclude = false;
  /** No frame waits for it: without it the picture is the same. */
  private readonly occlusion: Lazy<Occlusion>;
  private readonly backOff = new BackOff();
  private readonly frameRate = new FrameRateBudget();
  private hasCameraMoved = false;
  private shadowCamera: Camera | null = null;
  private shadowFace = 0;

  constructor(
    readonly population: Population<PaintedCrowd>,
    private readonly backend: Backend,
    public settings: LODSettings,
    scripts: Scripts,
  ) {
    this.selector = new Selector(population);
    this.budget = new TriangleBudget(this.selector);
    this.occlusion = scripts.lazy('hidden things are drawn too', async () => {
      const { Occlusion } = await import('../core/occlusion/occlusion');
      return new Occlusion(population);
    });
  }

  /** True when another frame would do better, though the last one was right: it would cull more, or give detail back. */
  get wantsFrame(): boolean {
    return this.backOff.hasSkipped || this.frameRate.errorScale > 1;
  }

  /** Call once a frame, with the last one's length; null after a rest. */
  nextFrame(camera: Camera, seconds: number | null): void {
    const { errorScale } = this.frameRate;
    this.camera = camera;
    this.frameRate.note(seconds, this.hasCameraMoved, this.settings.budget.fps);
    this.hasCameraMoved = false;
    if (this.frameRate.errorScale !== errorScale) this.population.version++;
  }

  /** Tells whether the camera or the world differs from what the main view was last selected for. */
  followMain(camera: Camera, size: { width: number; height: number }): boolean {
    const { main } = this;
    const eye = (camera as Partial<ArrayCamera>).cameras?.[0]?.viewport;
    const hasMoved = !this.isFrozen && main.selection.view.follow(camera, eye?.z ?? size.width, eye?.w ?? size.height);
    const mayOcclude = this.settings.occlusion && this.backend.clipping.clippingPlanes.length === 0;
    if (hasMoved || mayOcclude !== this.mayOcclude) main.selectedAt = -1;
    this.hasCameraMoved ||= hasMoved;
    this.mayOcclude = mayOcclude;
    return main.selectedAt !== this.population.version;
  }

  /** Selects, occludes and packs. `now` is the world's clock. `mayGrow` must be false while another render is under way. */
  selectMain(now: number, mayGrow: boolean): void {
    const { main, settings, backend } = this;
    const { selection } = main;
    if (now !== selection.now) this.selector.nextFrame();
    selection.now = now;
    selection.pixelError = settings.pixelError;
    selection.hysteresis = settings.hysteresis;
    selection.fadeDuration = backend.isPlain ? 0 : settings.fadeDuration;
    this.budget.select(selection, settings.budget.triangles ?? Infinity, this.frameRate.errorScale);
    this.cullHidden();
    this.pack(main, mayGrow);
    this.selections++;
  }

  /** For a mirror, a minimap or any other camera. `skipsBakes` when it overrides all materials. */
  showOther(camera: Camera, heightCssPx: number, skipsBakes: boolean): Pass {
    const pass = this.passes.passFor(camera, 0);
    if (skipsBakes !== pass.selection.skipsBakes) pass.selectedAt = -1;
    pass.selection.skipsBakes = skipsBakes;
    return this.update(pass, camera, heightCssPx, this.settings.pixelError, this.main.selection.errorScale);
  }

  /** A shadow's levels are right to a texel of its map. */
  showShadow(camera: Camera, heightPx: number): Pass {
    const { pixelError, shadowLevel } = this.settings;
    this.shadowFace = camera === this.shadowCamera ? this.shadowFace + 1 : 0;
    this.shadowCamera = camera;
    const pass = this.passes.passFor(camera, this.shadowFace);
    pass.selection.shadowOf = this.main.selection;
    pass.selection.view.isShadow = true;
    pass.selection.shadesFinely = shadowLevel !== 'coarsest';
    // A map that is drawn once must serve for wherever the camera goes.
    pass.selection.skipsBakes = !this.backend.renderer.shadowMap.autoUpdate;
    if (pass.selection.followsMain && pass.followedAt !== this.selections) pass.selectedAt = -1;
    pass.followedAt = this.selections;
    return this.update(pass, camera, heightPx, Math.sign(pixelError), shadowLevel === 'coarsest' ? COARSEST_SCALE : 1);
  }

  /** A light's faces are counted from each render. */
  beginRender(): void {
    this.shadowCamera = null;
  }

  private cullHidden(): void {
    const { main, backOff } = this;
    const occlusion = this.mayOcclude && main.list.length > 0 ? this.occlusion.want() : null;
    const { triangles } = main.list;
    const isTried = backOff.shouldTry(triangles, !occlusion || main.selectedAt === this.population.version);
    if (!isTried || !occlusion) return;
    if (main.list.length < 2) return backOff.note(triangles, 0, 0);
    occlusion.cull(main.selection);
    backOff.note(triangles, triangles - main.list.triangles, occlusion.cost);
  }

  private update(pass: Pass, camera: Camera, heightPx: number, pixelError: number, errorScale: number): Pass {
    const { selection } = pass;
    const { version, unculled } = this.population;
    const hasMoved = selection.view.follow(camera, heightPx, heightPx);
    // Gates of authored levels are shared, so each render sets them again.
    if (!hasMoved && pass.selectedAt === version && selection.errorScale === errorScale && unculled.size === 0)
      return pass;
    selection.pixelError = pixelError;
    selection.errorScale = errorScale;
    this.selector.select(selection);
    this.pack(pass, false);
    return pass;
  }

  private pack(pass: Pass, mayGrow: boolean): void {
    pass.selectedAt = this.population.version;
    pass.batches = this.backend.prepare(pass.selection.view, pass.list, mayGrow);
  }
}
