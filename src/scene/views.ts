import { Vector4, type ArrayCamera, type Camera, type WebGLRenderer } from 'three';
import type { Population } from '../core/population';
import { Selector } from '../core/selector';
import type { LODSettings } from '../core/settings';
import { TriangleBudget } from '../core/triangle-budget';
import type { Pass } from '../render/pass';
import { Passes } from '../render/passes';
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
  private shadowCamera: Camera | null = null;
  private shadowFace = 0;

  constructor(
    private readonly population: Population<Crowd>,
    private readonly renderer: WebGLRenderer,
    public settings: LODSettings,
  ) {
    this.selector = new Selector(population);
    this.budget = new TriangleBudget(this.selector);
    this.passes = new Passes(population.placements);
  }

  get main(): Pass {
    return this.passes.main;
  }

  /** Tells whether the camera or the world differs from what the main view was last selected for. */
  followMain(camera: Camera, heightPx: number): boolean {
    const { main } = this;
    const [eye] = (camera as Partial<ArrayCamera>).cameras ?? [];
    if (main.selection.view.follow(camera, eye?.viewport?.w ?? heightPx)) main.selectedAt = -1;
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
    this.budget.select(selection, settings.budget.triangles ?? Infinity, 1);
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

  private update(pass: Pass, camera: Camera, heightPx: number, pixelError: number, errorScale: number): Pass {
    const { selection } = pass;
    const { version, unculled } = this.population;
    const hasMoved = selection.view.follow(camera, heightPx);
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
