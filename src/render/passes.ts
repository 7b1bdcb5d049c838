import type { Camera } from 'three';
import type { Placements } from '../core/placements';
import type { PaintedCrowd } from './draw';
import type { Packers } from './packers';
import { Pass } from './pass';

/** A camera or light that this many frames have not rendered gives its buffers back. */
const IDLE_FRAMES = 120;

/** A world's passes: the main camera's, and one for each other camera and each face of a shadow map. */
export class Passes {
  readonly main: Pass;
  /** Null until the script for batches has come, before which no level has anything to pack. */
  packers: Packers | null = null;
  /** By face. */
  private readonly others = new Map<Camera, Pass[]>();
  private frame = 0;

  constructor(private readonly placements: Placements<PaintedCrowd>) {
    this.main = new Pass(this.placements, this);
  }

  list(): Pass[] {
    return [this.main, ...[...this.others.values()].flat()];
  }

  passFor(camera: Camera, face: number): Pass {
    const faces = this.others.get(camera) ?? this.others.set(camera, []).get(camera)!;
    const pass = (faces[face] ??= new Pass(this.placements, this));
    pass.usedAt = this.frame;
    return pass;
  }

  /** Call between frames. `hasFreed` when draws have been disposed of since the last call. */
  nextFrame(hasFreed: boolean): void {
    if (hasFreed) for (const pass of this.list()) pass.trim();
    if (hasFreed || ++this.frame % IDLE_FRAMES === 0) this.dropIdle(IDLE_FRAMES);
  }

  dispose(): void {
    this.dropIdle(-1);
    this.main.dispose();
  }

  private dropIdle(frames: number): void {
    this.packers?.blocks.sweep();
    for (const [camera, faces] of this.others) {
      if (this.frame - faces[0].usedAt <= frames) continue;
      this.others.delete(camera);
      for (const pass of faces) pass.dispose();
    }
  }
}
