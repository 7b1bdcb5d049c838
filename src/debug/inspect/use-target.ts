import { useEffect, useEffectEvent, useState } from 'react';
import { Vector2 } from 'three';
import type { World } from '../../world/world';
import { findTarget, type Target } from './target';

/** A press that travels further than this is a drag of the camera. */
const MOST_CLICK_PX = 4;

/** The object that was last clicked on the canvas. The app's own handlers get the click as ever. */
export function useTarget(
  world: World,
  isListening: boolean,
  onFound: () => void,
): [Target | null, (target: Target | null) => void] {
  const [target, setTarget] = useState<Target | null>(null);
  const inspect = useEffectEvent((pointer: Vector2) => {
    const found = findTarget(world, pointer);
    setTarget(found);
    if (found) onFound();
  });

  useEffect(() => {
    if (!isListening) return;
    const canvas = world.backend.renderer.domElement;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    let press: PointerEvent | null = null;
    // On the window, as camera controls capture the pointer for an element of their own.
    addEventListener('pointerdown', (event) => (press = event.target === canvas ? event : null), options);
    const release = ({ clientX, clientY, button }: PointerEvent): void => {
      if (!press || button !== 0 || Math.hypot(clientX - press.clientX, clientY - press.clientY) > MOST_CLICK_PX)
        return;
      const { left, top, width, height } = canvas.getBoundingClientRect();
      inspect(new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height));
    };
    addEventListener('pointerup', release, options);
    return () => listening.abort();
  }, [world, isListening]);

  return [target, setTarget];
}
