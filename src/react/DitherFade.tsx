import type { ThreeElements } from '@react-three/fiber';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { checkSetting } from '../core/settings';
import { FadeGroup } from '../graph/groups';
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
  const [group] = useState(() => new FadeGroup().setShare(Number(visible && !appear)));

  useLayoutEffect(() => world.fades.add(group), [world, group]);
  useLayoutEffect(() => {
    group.isWanted = visible;
    try {
      checkSetting('duration', duration);
      group.gate.ownDuration = duration;
    } catch (error) {
      world.report(error as Error);
    }
    world.requestFrame();
  }, [world, group, visible, duration]);

  return <primitive {...groupProps} object={group} />;
}
