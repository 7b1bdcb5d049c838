import type { Object3D } from 'three';
import type { Clock } from '../core/clock';
import { Roster, type Polled } from '../core/roster';
import type { SlicedJobs } from '../core/sliced-jobs';
import type { Ancestry } from './ancestry';

/** Refreshing more in one frame would be felt. */
const TURNS_PER_FRAME = 1000;

/** What a world asks of a handle. */
export interface Refreshed {
  readonly watch: Polled;
  isAwake: boolean;
  wake(): void;
  prepare(): void;
  refresh(): void;
  /** What three draws for it. */
  listLoose(withLevels: boolean): Object3D[];
}

/** A world's components. Each is polled for changes, and those that have woken are refreshed before the next frame. */
export class Handles {
  readonly all = new Set<Refreshed>();
  private readonly watched = new Roster<Polled>(true);
  private readonly unwatched = new Roster<Polled>(false);
  private readonly awake: Refreshed[] = [];
  /** Those whose picture stays right while they wait for their turn. */
  private readonly patient = new Set<Refreshed>();
  /** Those that have switched to an authored level that was not being watched. */
  private readonly switched: Refreshed[] = [];
  private isSyncing = false;
  private frame = 0;
  private editedIn = -Infinity;
  private isEditedEachFrame = false;
  /** True once an edit has asked for the next frame, which spares thousands of others that. */
  private hasAsked = false;

  constructor(
    private readonly clock: Clock,
    private readonly jobs: SlicedJobs,
    private readonly ancestry: Ancestry,
    /** `invalidate` only asks for a frame. `requestFrame` also says that the world is not settled. */
    private readonly frames: { invalidate(): void; requestFrame(): void },
  ) {}

  get hasAwake(): boolean {
    return this.awake.length + this.patient.size > 0;
  }

  listLoose(withLevels: boolean): Object3D[] {
    return [...this.all].flatMap((handle) => handle.listLoose(withLevels));
  }

  get hasPatient(): boolean {
    return this.patient.size > 0;
  }

  nextFrame(): void {
    this.frame++;
  }

  add(handle: Refreshed, isStatic: boolean): void {
    this.all.add(handle);
    (isStatic ? this.watched : this.unwatched).remove(handle.watch);
    (isStatic ? this.unwatched : this.watched).add(handle.watch);
  }

  remove(handle: Refreshed): void {
    this.all.delete(handle);
    this.watched.remove(handle.watch);
    this.unwatched.remove(handle.watch);
    this.patient.delete(handle);
    handle.isAwake = false;
    this.frames.requestFrame();
  }

  /** For a change that is work: the world is not settled until a frame has taken it in. */
  wake(handle: Refreshed): void {
    this.enlist(handle);
    if (!this.isSyncing) this.frames.requestFrame();
  }

  /** For an edit by the app. Edits in frame after frame are an animation, which leaves the world settled. */
  wakeForEdit(handle: Refreshed): void {
    this.enlist(handle);
    if (this.editedIn === this.frame && this.hasAsked) return;
    if (this.editedIn !== this.frame) this.isEditedEachFrame = this.editedIn === this.frame - 1;
    this.editedIn = this.frame;
    this.hasAsked = true;
    if (this.isEditedEachFrame) this.frames.invalidate();
    else this.frames.requestFrame();
  }

  /** Has the next frame look at it, whenever that comes. */
  enlist(handle: Refreshed): void {
    if (!handle.isAwake) this.awake.push(handle);
    handle.isAwake = true;
  }

  wakeInTurn(handle: Refreshed): void {
    if (this.patient.add(handle).size === 1 && !this.isSyncing) this.frames.requestFrame();
  }

  noteSwitch(handle: Refreshed): void {
    this.switched.push(handle);
  }

  /** Brings the placements up to date with the scene, whose world matrices must be current. Tells whether any had to be. */
  sync(): boolean {
    const { clock } = this;
    this.isSyncing = true;
    this.hasAsked = false;
    this.switched.length = 0;
    clock.polls++;
    this.ancestry.poll();
    this.watched.poll(clock.thorough);
    this.unwatched.poll(clock.thorough);
    if (this.patient.size > 0) this.wakePatient();
    return this.refreshAwake();
  }

  /** The same, for the levels that a selection since then has switched to. */
  syncSwitched(): boolean {
    this.isSyncing = true;
    while (this.switched.length > 0) this.switched.pop()!.watch.poll(false);
    this.isSyncing = this.awake.length > 0;
    return this.isSyncing && this.refreshAwake();
  }

  dispose(): void {
    this.awake.length = this.switched.length = 0;
  }

  private wakePatient(): void {
    let count = 0;
    for (const handle of this.patient) {
      this.patient.delete(handle);
      handle.wake();
      if (++count === TURNS_PER_FRAME) return;
    }
  }

  private refreshAwake(): boolean {
    const { awake } = this;
    for (let at = 0; at < awake.length; at++) if (awake[at].isAwake) awake[at].prepare();
    this.clock.thorough = false;
    this.jobs.workInFrame();
    const hasAwake = awake.length > 0;
    for (let at = 0; at < awake.length; at++) {
      if (!awake[at].isAwake) continue;
      awake[at].isAwake = false;
      awake[at].refresh();
    }
    awake.length = 0;
    this.isSyncing = false;
    return hasAwake;
  }
}
