import type { Camera } from 'three';
import type { Placements } from '../core/placements';
import { Blocks } from './blocks';
import type { PaintedCrowd } from './draw';
import { Pass } from './pass';
import { ShapePools } from './shape-pool';

/** A camera or light that this many frames have not rendered gives its buffers back. */
const IDLE_FRAMES = 120;

/** A world's passes: the main camera's, and one for each other camera and each face of a shadow map. */
export class Passes {
  readonly pools = new ShapePools();
  readonly main: Pass;
  private readonly blocks: Blocks;
  /** By face. */
  private readonly others = new Map<Camera, Pass[]>();
  private readonly freeIndices: number[] = [];
  private count = 0;
  private frame = 0;

  constructor(private readonly placements: Placements<PaintedCrowd>) {
    this.blocks = new Blocks(placements);
    this.main = this.create();
  }

  get bytes(): number {
    return this.list().reduce((sum, pass) => sum + pass.bytes, this.pools.bytes + this.blocks.bytes);
  }

  list(): Pass[] {
    return [this.main, ...[...this.others.values()].flat()];
  }

  passFor(camera: Camera, face: number): Pass {
    const faces = this.others.get(camera) ?? this.others.set(camera, []).get(camera)!;
    const pass = (faces[face] ??= this.create());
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
    this.blocks.sweep();
    for (const [camera, faces] of this.others) {
      if (this.frame - faces[0].usedAt <= frames) continue;
      this.others.delete(camera);
      for (const pass of faces) {
        pass.dispose();
        this.freeIndices.push(pass.index);
      }
    }
  }

  private create(): Pass {
    return new Pass(this.freeIndices.pop() ?? this.count++, this.placements, this.pools, this.blocks);
  }
}
