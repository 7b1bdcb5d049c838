import { Reporter } from './reporter';
import { describeSwitch, type LODSwitch } from './switch-event';
import type { World } from './world';

/** What waits until a frame is over, so that nothing is freed, and no callback of the app runs, inside a render. */
export class AfterFrame {
  /** Only after a frame: what a component has let go of, the one that replaces it may want again. */
  isSweepDue = false;
  private isDue = false;
  private readonly switches: LODSwitch[] = [];
  readonly reporter: Reporter;

  constructor(private readonly world: World) {
    this.reporter = new Reporter(world, world.store, world.renderer);
  }

  request(): void {
    if (!this.isDue) queueMicrotask(this.run);
    this.isDue = true;
  }

  noteSwitch(id: number, from: number, to: number, distance: number): void {
    const { population, views, options, switchListeners } = this.world;
    if (!options.onSwitch && switchListeners.size === 0) return;
    this.switches.push(describeSwitch(population, views.main.selection, id, { from, to, distance }));
  }

  dispose(): void {
    this.sweep();
    this.reporter.dispose();
  }

  /** Does at once what has been requested. */
  readonly run = (): void => {
    if (!this.isDue) return;
    const { world } = this;
    this.isDue = false;
    // After a render that threw.
    if (world.veils.isOn) world.loop.endListing();
    if (!world.isOpen) return;
    if (this.isSweepDue) this.sweep();
    if (this.switches.length > 0) this.switches.splice(0).forEach(this.tellOfSwitch);
    if (world.feeds.size > 0) for (const feed of world.feeds) feed.afterFrame?.();
    this.reporter.report();
  };

  private readonly tellOfSwitch = (event: LODSwitch): void => {
    this.world.options.onSwitch?.(event);
    for (const listener of this.world.switchListeners) listener(event);
  };

  private sweep(): void {
    const { templates, workshop, files, figures, views, batching } = this.world;
    this.isSweepDue = false;
    templates.sweep();
    const hasFreedChains = workshop.chains.sweep();
    const hasFreedLooks = batching.loaded?.library.sweep() ?? false;
    workshop.materials.sweep();
    files.sweep();
    figures.loaded?.builds.sweep();
    views.passes.nextFrame(hasFreedChains || hasFreedLooks);
  }
}
