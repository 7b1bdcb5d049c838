import type { LODStore } from '../core/store';
import type { World } from './world';

/** The open world that each store belongs to, so that the debug panel can reach it from outside the canvas. */
export const openWorlds = new WeakMap<LODStore, World>();
