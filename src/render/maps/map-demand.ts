import type { WebGLRenderer } from 'three';
import type { SharedMap } from './shared-map';
import { countDroppable, MIPMAPS_PER_STEP, shrinkMap } from './shrink-map';

/** A map gives up a size that it has needed after it has been drawn this long without, as getting it back is slow. */
const HOLD_SECONDS = 5;
/** A longer gap between two requests is time in which it was not drawn. */
const MOST_GAP_SECONDS = 1;

/** What the views ask of one map. It grows at once, before it is drawn, and shrinks between frames. */
export class MapDemand {
  /** The fewest mipmaps that could be dropped: in this frame, and since the map last needed its present size. */
  private spareNow = Infinity;
  private spareLately = Infinity;
  /** A map that has just been uploaded has no size to hold on to. */
  private idleSeconds = HOLD_SECONDS;
  private askedAt = -Infinity;
  private isAsked = false;
  private isDrawn = false;
  private version: number;

  constructor(
    private readonly map: SharedMap,
    private readonly renderer: WebGLRenderer,
  ) {
    this.version = this.readVersion();
  }

  /** For a surface on which a pixel spans at least this much of the texture coordinates. */
  ask(uvPerPixel: number): void {
    const { texture, droppedMipmaps } = this.map;
    const { width, height, repeat, matrixAutoUpdate } = texture;
    const leastRepeat = matrixAutoUpdate ? Math.min(Math.abs(repeat.x), Math.abs(repeat.y)) : this.measureMatrix();
    const spare = Math.log2(uvPerPixel * leastRepeat * Math.min(width, height));
    this.spareNow = Math.min(this.spareNow, spare > 0 ? spare : 0);
    if (this.spareNow < droppedMipmaps) this.restart();
    this.isAsked = this.isDrawn = true;
  }

  /** A bake is drawn in its place, so the smallest size would do. */
  noteBaked(): void {
    this.isAsked = true;
  }

  /** For a use that uploads it and reads nothing. That is no reason to give up a size that a view has needed. */
  noteUploaded(): void {
    if (!this.isDrawn) this.isAsked = this.isDrawn = true;
  }

  /** Call before each view. A texture that has been written to is drawn whole until it has rested. */
  followTexture(): void {
    const version = this.readVersion();
    if (version === this.version) return;
    if (this.map.droppedMipmaps > 0) this.map.makeWhole();
    // Its first image is no change.
    if (this.version > 0) this.idleSeconds = 0;
    this.version = version;
    this.spareLately = Infinity;
  }

  /** Call between frames. A map that is out of view keeps its size. `now` is in seconds. */
  review(now: number): void {
    if (!this.isAsked) return;
    this.isAsked = false;
    const { map, renderer } = this;
    const inSteps = MIPMAPS_PER_STEP * Math.floor(this.spareNow / MIPMAPS_PER_STEP);
    const spare = Math.min(inSteps, countDroppable(map.texture, renderer));
    if (now - this.askedAt <= MOST_GAP_SECONDS) this.idleSeconds += now - this.askedAt;
    this.askedAt = now;
    this.spareNow = Infinity;
    if (!this.isDrawn || map.texture.version === 0) return;
    if (spare > map.droppedMipmaps) {
      this.spareLately = Math.min(this.spareLately, spare);
      if (this.idleSeconds < HOLD_SECONDS) return;
      shrinkMap(map, this.spareLately, renderer);
    }
    this.idleSeconds = 0;
    this.spareLately = Infinity;
  }

  restart(): void {
    this.map.makeWhole();
    this.idleSeconds = HOLD_SECONDS;
    this.spareLately = Infinity;
    this.isDrawn = false;
  }

  private readVersion(): number {
    const { version, source } = this.map.texture;
    return version && version + source.version;
  }

  /** No more than the least that the texture's own matrix stretches. */
  private measureMatrix(): number {
    const { matrix } = this.map.texture;
    const { elements } = matrix;
    return Math.abs(matrix.determinant()) / Math.hypot(elements[0], elements[1], elements[3], elements[4]);
  }
}
