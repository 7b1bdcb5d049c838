import type { ThreeElements } from '@react-three/fiber';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { checkSetting } from '../core/settings';
import { Dissolve } from '../scene/dissolve';
import { useWorld } from './world-context';

export interface DitherFadeProps extends Omit<ThreeElements['group'], 'args' | 'visible'> {
  /** Hidden children stay mounted, and cannot be picked. */
  visible?: boolean;
  /** Seconds that it takes, and that the switches of the `<ScreenLOD>`s inside it take. By default the world's. */
  duration?: number;
  /** Dissolves in when it mounts. */
  appear?: boolean;
}

/** Dissolves any children in and out, without blending. */
export function DitherFade({ visible = true, duration, appear = false, ...groupProps }: DitherFadeProps): ReactNode {
  const world = useWorld('<DitherFade>');
  const [dissolve] = useState(() => new Dissolve().start(Number(visible && !appear)));

  useLayoutEffect(() => {
    world.dissolves.add(dissolve);
    world.veils.setFade(dissolve, dissolve.gate);
    return () => {
      world.dissolves.delete(dissolve);
      world.veils.setFade(dissolve, null);
    };
  }, [world, dissolve]);

  useLayoutEffect(() => {
    dissolve.isWanted = visible;
    try {
      checkSetting('duration', duration);
      dissolve.gate.ownDuration = duration;
    } catch (error) {
      world.report(error as Error);
    }
    world.requestFrame();
  }, [world, dissolve, visible, duration]);

  return <primitive {...groupProps} object={dissolve} />;
}
