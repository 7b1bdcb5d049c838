export const BYTES_PER_MB = 2 ** 20;

/** What models may take by default: an eighth of the device's memory, from 256 to 1024 MB. */
export function deviceBudgetBytes(): number {
  // Only Chromium tells. A browser that does not, on a touch screen, may be an iPhone's, which ends a large tab.
  const { deviceMemory: deviceGB = navigator.maxTouchPoints > 0 ? 2 : 4 } = navigator as { deviceMemory?: number };
  return Math.min(1024, Math.max(256, deviceGB * 128)) * BYTES_PER_MB;
}
