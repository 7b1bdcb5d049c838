import type { Judge } from './picture/judge';
import type { Subject } from './picture/picture-mesh';

/** A level is judged again at this many times the pixel size at which it last was. */
const RETRIAL_STEP = 1.3;

/**
 * Tells when a level stops passing as it gets smaller on screen. Mipmaps spread a lamp's light, and a coarse mesh stays
 * polished where its source turns matt.
 */
export class Retrial {
  private lastPixelSize = 0;

  constructor(private readonly judge: Judge) {}

  /** Pixel sizes must rise from call to call. The source, whose error is 0, never fails. */
  fails(error: number, getSubject: () => Subject, pixelSize: number): boolean {
    if (error === 0 || pixelSize < RETRIAL_STEP * Math.max(error, this.lastPixelSize)) return false;
    this.lastPixelSize = pixelSize;
    return this.judge.score(getSubject(), pixelSize, true) > 1;
  }
}
