import { useEffect, useReducer, type ReactNode } from 'react';
import { MathUtils } from 'three';
import type { World } from '../../world/world';

const KEY_STEPS: Record<string, number | undefined> = { ArrowLeft: -0.05, ArrowRight: 0.05 };

interface SplitHandleProps {
  world: World;
  /** Of the canvas's width, from the left. */
  share: number;
  onMove(share: number): void;
}

/** The line over the canvas between the source and the kit. */
export function SplitHandle({ world, share, onMove }: SplitHandleProps): ReactNode {
  const canvas = world.backend.renderer.domElement;
  const [, measure] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const observer = new ResizeObserver(() => measure());
    observer.observe(canvas);
    addEventListener('scroll', measure, true);
    return () => {
      observer.disconnect();
      removeEventListener('scroll', measure, true);
    };
  }, [canvas]);

  const { left, top, width, height } = canvas.getBoundingClientRect();
  const move = (to: number): void => onMove(MathUtils.clamp(to, 0, 1));
  return (
    <div
      className="lod-split"
      style={{ left: left + share * width, top, height }}
      role="slider"
      aria-label="Source on the left, kit on the right"
      aria-valuenow={Math.round(100 * share)}
      tabIndex={0}
      onKeyDown={({ key }) => move(share + (KEY_STEPS[key] ?? 0))}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && move((event.clientX - left) / width)
      }
    >
      <span>{'‹ Source    r3f-lod ›'}</span>
    </div>
  );
}
