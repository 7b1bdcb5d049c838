import { Vector4, type ArrayCamera, type Camera, type WebGLRenderer } from 'three';
import type { FrameRateBudget } from '../core/frame-rate-budget';
import { BackOff } from '../core/occlusion/back-off';
import type { Occlusion } from '../core/occlusion/occlusion';
import type { Population } from '../core/population';
import { Selector } from '../core/selector';
import type { LODSettings } from '../core/settings';
import { TriangleBudget } from '../core/triangle-budget';
import type { Pass } from '../render/pass';
import { Passes } from '../render/passes';
import { Lazy, type ScriptHost } from './lazy';
import type { Crowd } from './placing/crowd';

/** Makes every limit so wide that the coarsest level is within it. */
const COARSEST_SCALE = 1e12;

const viewport = new Vector4();

/** Keeps a selection, and the meshes that draw it, up to date for each camera and light that renders the world. */
export class Views {
  readonly selector: Selector;
  readonly budget: TriangleBudget;
  readonly passes: Passes;
  /** Counts the main view's selections. */
  selections = 0;
  /** Keeps the main view's selection for the pose that it has now, wherever the camera goes. */
  isFrozen = false;
  private readonly occlusion: Lazy<Occlusion>;
  private readonly backOff = new BackOff();
  private readonly frameRate: Lazy<FrameRateBudget>;
  private mayOcclude = false;
  private hasCameraMoved = false;
  private shadowCamera: Camera | null = null;
  private shadowFace = 0;

  constructor(
    private readonly population: Population<Crowd>,
    private readonly renderer: WebGLRenderer,
    public settings: LODSettings,
    host: ScriptHost,
  ) {
    this.selector = new Selector(population);
    this.budget = new TriangleBudget(this.selector);
    this.occlusion = new Lazy(host, 'hidden objects are drawn too', async () => {
      const { Occlusion } = await import('../core/occlusion/occlusion');
      return new Occlusion(population);
    });
    this.frameRate = new Lazy(host, 'budget.fps is not held', async () => {
      const { FrameRateBudget } = await import('../core/frame-rate-budget');
      return new FrameRateBudget();
    });
    this.passes = new Passes(population.placements);
  }

  get main(): Pass {
    return this.passes.main;
  }

  /** True when another frame would do better, though the last one was right: it would cull more, or give detail back. */
  get wantsFrame(): boolean {
    return this.backOff.hasSkipped || this.frameRateScale > 1;
  }

  /** Call once a frame, with the last one's length; null after a rest. */
  nextFrame(seconds: number | null): void {
    const { frameRateScale } = this;
    const { fps } = this.settings.budget;
    if (fps !== undefined) this.frameRate.want();
    this.frameRate.loaded?.note(seconds, this.hasCameraMoved, fps);
    this.hasCameraMoved = false;
    if (this.frameRateScale !== frameRateScale) this.population.version++;
  }

  /** Tells whether the camera or the world differs from what the main view was last selected for. */
  followMain(camera: Camera, size: { width: number; height: number }): boolean {
    const { main } = this;
    const eye = (camera as Partial<ArrayCamera>).cameras?.[0]?.viewport;
    const hasMoved = !this.isFrozen && main.selection.view.follow(camera, eye?.z ?? size.width, eye?.w ?? size.height);
    const mayOcclude = this.settings.occlusion && this.renderer.clippingPlanes.length === 0;
    if (hasMoved || mayOcclude !== this.mayOcclude) main.selectedAt = -1;
    this.hasCameraMoved ||= hasMoved;
    this.mayOcclude = mayOcclude;
    return main.selectedAt !== this.population.version;
  }

  /** `now` is the world's clock. `mayGrowPools` must be false while another render is under way. */
  selectMain(now: number, mayGrowPools: boolean): void {
    const { main, settings } = this;
    const { selection } = main;
    if (now !== selection.now) this.selector.nextFrame();
    selection.now = now;
    selection.pixelError = settings.pixelError;
    selection.hysteresis = settings.hysteresis;
    selection.fadeDuration = settings.fadeDuration;
    this.budget.select(selection, settings.budget.triangles ?? Infinity, this.frameRateScale);
    this.cullHidden();
    main.selectedAt = this.population.version;
    main.pack(mayGrowPools);
    this.selections++;
  }

  /** For a mirror, a minimap or any other camera that the loop does not know. */
  showOther(camera: Camera): Pass {
    const pass = this.passes.passFor(camera, 0);
    const heightPx = this.renderer.getCurrentViewport(viewport).w / this.renderer.getPixelRatio();
    return this.update(pass, camera, heightPx, this.settings.pixelError, this.main.selection.errorScale);
  }

  /** A shadow's levels are right to a texel of its map. */
  showShadow(camera: Camera): Pass {
    const { pixelError, shadowLevel } = this.settings;
    this.shadowFace = camera === this.shadowCamera ? this.shadowFace + 1 : 0;
    this.shadowCamera = camera;
    const pass = this.passes.passFor(camera, this.shadowFace);
    pass.selection.shadowOf = this.main.selection;
    // Authored levels cast the level that the main view shows.
    if (pass.selection.followsMain && pass.followedAt !== this.selections) pass.selectedAt = -1;
    pass.followedAt = this.selections;
    const heightPx = this.renderer.getCurrentViewport(viewport).w;
    return this.update(pass, camera, heightPx, Math.sign(pixelError), shadowLevel === 'coarsest' ? COARSEST_SCALE : 1);
  }

  /** A light's faces are counted from each render. */
  beginRender(): void {
    this.shadowCamera = null;
  }

  private get frameRateScale(): number {
    return this.frameRate.loaded?.errorScale ?? 1;
  }

  private cullHidden(): void {
    const { main, backOff } = this;
    const { triangles } = main.list;
    const isTried = backOff.shouldTry(triangles, !this.mayOcclude || main.selectedAt === this.population.version);
    if (!isTried || !this.mayOcclude) return;
    if (main.list.length < 2) return backOff.note(triangles, 0, 0);
    const occlusion = this.occlusion.want();
    if (!occlusion) return;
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
    pass.selectedAt = version;
    pass.pack(false);
    return pass;
  }
}
