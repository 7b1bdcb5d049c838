import { BYTES_PER_MB, deviceBudgetBytes } from '../../render/device-memory';
import type { Feed } from '../feed';
import type { World } from '../world';

/** `budget.memoryMB` in bytes, or the device's default. */
export function budgetBytesOf({ store }: World): number {
  const { memoryMB } = store.getState().budget;
  return memoryMB === undefined ? deviceBudgetBytes() : memoryMB * BYTES_PER_MB;
}

/** What `feed.bytes` may grow to: all that the others leave, and at least an equal share. */
export function roomBytesFor(feed: Feed, world: World): number {
  const { batching, feeds } = world;
  const roomBytes = budgetBytesOf(world) - (batching.loaded?.bytes ?? 0);
  return Math.max(roomBytes - (feeds.bytes - feed.bytes), Math.min(roomBytes, roomBytes / feeds.size));
}
