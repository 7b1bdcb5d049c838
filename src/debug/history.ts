import { useEffect, useState } from 'react';
import type { LODStats } from '../core/store';
import type { World } from '../world/world';
import { afterEachFrame } from './frames';

export interface Sample extends LODStats {
  /** The mean time from frame to frame since the sample before. */
  frameMs: number;
}

const MOST_SAMPLES = 60;
const SAMPLE_EVERY_MS = 500;

/** The figures of the last half minute in which frames were drawn, oldest first. */
export function useHistory(world: World): Sample[] {
  const [samples, setSamples] = useState<Sample[]>([]);
  useEffect(() => {
    let [frames, totalMs, lastFrameAt] = [0, 0, NaN];
    let nextFrameRequest = 0;
    const stop = afterEachFrame(world, () => {
      const now = performance.now();
      if (lastFrameAt > 0) {
        totalMs += now - lastFrameAt;
        frames++;
      }
      lastFrameAt = now;
      cancelAnimationFrame(nextFrameRequest);
      nextFrameRequest = requestAnimationFrame(awaitRest);
    });
    // A loop that draws on demand rests, and a rest is not a slow frame.
    const awaitRest = (): void => void (nextFrameRequest = requestAnimationFrame(() => (lastFrameAt = NaN)));
    const timer = setInterval(() => {
      if (frames === 0) return;
      const sample = { ...world.store.getState().stats, frameMs: totalMs / frames };
      frames = totalMs = 0;
      setSamples((earlier) => [...earlier.slice(1 - MOST_SAMPLES), sample]);
    }, SAMPLE_EVERY_MS);
    return () => {
      stop();
      clearInterval(timer);
      cancelAnimationFrame(nextFrameRequest);
    };
  }, [world]);
  return samples;
}
