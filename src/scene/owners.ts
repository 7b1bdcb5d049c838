import { Roster } from '../core/roster';
import type { Owner } from './placing/owner';
import type { World } from './world';

/** Refreshing more in one frame would be felt. */
const TURNS_PER_FRAME = 1000;

/** A world's components. Each is polled for changes, and those that have woken are refreshed before the next frame. */
export class Owners {
  private readonly watched = new Roster<Owner>(true);
  private readonly unwatched = new Roster<Owner>(false);
  private readonly awake: Owner[] = [];
  /** Those whose picture stays right while they wait for their turn. */
  private readonly patient = new Set<Owner>();
  /** Those that have switched to an authored level that was not being watched. */
  private readonly switched: Owner[] = [];
  private isSyncing = false;

  constructor(private readonly world: World) {}

  get hasAwake(): boolean {
    return this.awake.length + this.patient.size > 0;
  }

  watch(owner: Owner, isStatic: boolean): void {
    (isStatic ? this.watched : this.unwatched).remove(owner);
    (isStatic ? this.unwatched : this.watched).add(owner);
  }

  forget(owner: Owner): void {
    this.watched.remove(owner);
    this.unwatched.remove(owner);
    this.patient.delete(owner);
    owner.isAwake = false;
    this.world.requestFrame();
  }

  wake(owner: Owner): void {
    owner.isAwake = true;
    if (this.awake.push(owner) === 1 && !this.isSyncing) this.world.requestFrame();
  }

  wakeInTurn(owner: Owner): void {
    if (this.patient.add(owner).size === 1 && !this.isSyncing) this.world.requestFrame();
  }

  noteSwitch(owner: Owner): void {
    this.switched.push(owner);
  }

  /** Brings the placements up to date with the scene, whose world matrices must be current. */
  sync(): void {
    const { workshop, ancestry, population, renderer } = this.world;
    const { clock } = workshop;
    this.isSyncing = true;
    this.switched.length = 0;
    clock.polls++;
    ancestry.poll();
    this.watched.poll(clock.thorough);
    this.unwatched.poll(clock.thorough);
    if (population.sections.follow(renderer.clippingPlanes, renderer.localClippingEnabled)) population.version++;
    if (this.patient.size > 0) this.wakePatient();
    this.refreshAwake();
  }

  /** The same, for the levels that a selection since then has switched to. Tells whether any of them had changed. */
  syncSwitched(): boolean {
    this.isSyncing = true;
    while (this.switched.length > 0) this.switched.pop()!.poll(false);
    const hasAwake = this.awake.length > 0;
    if (hasAwake) this.refreshAwake();
    this.isSyncing = false;
    return hasAwake;
  }

  dispose(): void {
    this.awake.length = this.switched.length = 0;
  }

  private wakePatient(): void {
    let count = 0;
    for (const owner of this.patient) {
      this.patient.delete(owner);
      owner.wake();
      if (++count === TURNS_PER_FRAME) return;
    }
  }

  private refreshAwake(): void {
    const { awake, world } = this;
    const { clock, jobs } = world.workshop;
    for (let at = 0; at < awake.length; at++) if (awake[at].isAwake) awake[at].prepare();
    clock.thorough = false;
    jobs.workInFrame();
    if (awake.length > 0) world.population.version++;
    const { version } = world.veils;
    for (let at = 0; at < awake.length; at++) {
      if (!awake[at].isAwake) continue;
      awake[at].isAwake = false;
      awake[at].refresh();
    }
    awake.length = 0;
    this.isSyncing = false;
    if (world.veils.version !== version) world.dissolves.advance(0);
  }
}
