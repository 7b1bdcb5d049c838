import type { Owner } from '../placing/owner';
import type { World } from '../world';
import type { Figures } from './figures';

/** Fetches the code for skinned and morphed meshes once a component has one. */
export class LazyFigures {
  loaded: Figures | null = null;
  private readonly waiting = new Set<Owner>();

  constructor(private readonly world: World) {}

  get pending(): number {
    return this.waiting.size;
  }

  /** Call when a component's loose things have changed. Authored levels are drawn as they are. */
  follow(owner: Owner): void {
    const nodes = owner.loose.nodes.filter((node) => node.mesh?.isDeformed && !owner.template!.layout.levelOf(node));
    if (this.loaded) this.loaded.set(owner, nodes);
    else if (nodes.length === 0) this.waiting.delete(owner);
    else void this.load(owner);
  }

  private async load(owner: Owner): Promise<void> {
    this.waiting.add(owner);
    try {
      const { Figures } = await import('./figures');
      this.loaded ??= new Figures(this.world);
      if (this.waiting.has(owner)) this.follow(owner);
    } catch (cause) {
      owner.fail(
        new Error('r3f-lod: animated meshes are drawn at full detail, as a script failed to load.', { cause }),
      );
    }
    if (this.waiting.delete(owner)) owner.wake();
  }
}
