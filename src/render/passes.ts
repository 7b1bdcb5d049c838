import type { Camera } from 'three';
import { Selection } from '../core/selection';
import type { Batches } from './backend';
import type { DrawLevel } from './draw';

/** A camera or light that this many frames have not rendered gives its buffers back. */
const IDLE_FRAMES = 120;

/** One camera's or one light's selection, and the batches that draw it. */
export class Pass {
  readonly selection = new Selection<DrawLevel>();
  readonly list = this.selection.list;
  batches: Batches | null = null;
  /** The world's version when it was last selected. */
  selectedAt = -1;
  /** How many selections the main view had made by then. */
  followedAt = -1;
  /** The last frame that rendered it. */
  usedAt = 0;

  dispose(): void {
    this.batches?.dispose();
    this.batches = null;
    this.selectedAt = -1;
  }
}

/** A world's passes: the main camera's, and one for each other camera and each face of a shadow map. */
export class Passes {
  readonly main = new Pass();
  /** By face. */
  private readonly others = new Map<Camera, Pass[]>();
  private frame = 0;

  list(): Pass[] {
    return [this.main, ...[...this.others.values()].flat()];
  }

  passFor(camera: Camera, face: number): Pass {
    const faces = this.others.get(camera) ?? this.others.set(camera, []).get(camera)!;
    const pass = (faces[face] ??= new Pass());
    pass.usedAt = this.frame;
    return pass;
  }

  /** Call between frames, with `hasFreed` when draws have been disposed of. Tells whether it looked for idle passes. */
  sweep(hasFreed: boolean): boolean {
    if (!hasFreed && ++this.frame % IDLE_FRAMES !== 0) return false;
    if (hasFreed) this.list().forEach(trim);
    this.dropIdle(IDLE_FRAMES);
    return true;
  }

  dispose(): void {
    this.dropIdle(-1);
    this.main.dispose();
  }

  private dropIdle(frames: number): void {
    for (const [camera, faces] of this.others) {
      if (this.frame - faces[0].usedAt <= frames) continue;
      this.others.delete(camera);
      for (const pass of faces) pass.dispose();
    }
  }
}

/** Lets go of what earlier selections pointed at. */
function trim({ list, batches }: Pass): void {
  list.trim();
  batches?.trim();
}
