import type { Material } from 'three';
import type { Sections } from '../core/sections';
import type { SharedPool } from '../core/shared-pool';
import type { SlicedJobs } from '../core/sliced-jobs';
import type { Batching } from './batching';
import type { Lazy } from './lazy';
import type { LevelChain } from './placing/level-outfit';
import type { MaterialWatch } from './watch/material-watch';

export interface Clock {
  /** The sum of the frames' clamped deltas, in seconds. */
  now: number;
  /** Counts the times that the scene has been compared with what the kit knows of it. */
  polls: number;
  /** True during a poll that compares everything. */
  thorough: boolean;
}

/** What the models of one world are made with. */
export interface Workshop {
  readonly clock: Clock;
  readonly jobs: SlicedJobs;
  readonly materials: SharedPool<Material, MaterialWatch>;
  readonly sections: Sections;
  readonly chains: SharedPool<number, LevelChain>;
  readonly batching: Lazy<Batching>;
}

/** One who is told when something it uses has changed or failed. */
export interface User {
  wake(): void;
  /** For news that may wait a few frames, as what is drawn meanwhile is right. */
  wakeInTurn(): void;
  fail(error: Error): void;
}
