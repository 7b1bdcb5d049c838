import type { Feed } from '../feed';
import type { World } from '../world';

const BYTES_PER_MB = 2 ** 20;

/** `budget.memoryMB` in bytes. By default an eighth of the device's memory, from 256 to 1024 MB. */
export function budgetBytesOf({ store }: World): number {
  // Only Chromium tells. A browser that does not, on a touch screen, may be an iPhone's, which ends a large tab.
  const { deviceMemory: deviceGB = navigator.maxTouchPoints > 0 ? 2 : 4 } = navigator as { deviceMemory?: number };
  return (store.getState().budget.memoryMB ?? Math.min(1024, Math.max(256, deviceGB * 128))) * BYTES_PER_MB;
}

/** What `feed.bytes` may grow to: all that the others leave, and at least an equal share. */
export function roomBytesFor(feed: Feed, world: World): number {
  const { batching, feeds } = world;
  const roomBytes = budgetBytesOf(world) - (batching.loaded?.bytes ?? 0);
  return Math.max(roomBytes - (feeds.bytes - feed.bytes), Math.min(roomBytes, roomBytes / feeds.size));
}
