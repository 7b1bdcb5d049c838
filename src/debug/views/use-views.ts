import { useEffect, useLayoutEffect, useReducer, useRef } from 'react';
import type { World } from '../../world/world';
import type { Target } from '../inspect/target';
import { showOutlines } from './outlines';
import { paint } from './paint';
import { showSource } from './split';
import type { ViewOptions } from './view-options';

export interface ViewProps {
  views: ViewOptions;
  changeViews(change: Partial<ViewOptions>): void;
}

const NO_VIEWS: ViewOptions = {
  colorBy: 'none',
  wireframe: false,
  bounds: false,
  cells: false,
  frozen: false,
  split: false,
  splitAt: 0.5,
  forceLevel: 'none',
};

/** Holds the panel's views, and keeps the world in step with them. Each is undone when the panel goes. */
export function useViews(
  world: World,
  defaults: Partial<ViewOptions> | undefined,
  target: Target | null,
): [ViewOptions, ViewProps['changeViews']] {
  const merge = (views: ViewOptions, change?: Partial<ViewOptions>): ViewOptions => ({ ...views, ...change });
  const [views, changeViews] = useReducer(merge, merge(NO_VIEWS, defaults));
  const { colorBy, wireframe, bounds, cells, frozen, split, splitAt, forceLevel } = views;

  useEffect(() => {
    const hold = (isFrozen: boolean, level: ViewOptions['forceLevel']): void => {
      world.views.isFrozen = isFrozen;
      world.views.selector.rule.forceLevel = level === 'none' ? undefined : level;
      world.redraw();
    };
    hold(frozen, forceLevel);
    return () => hold(false, 'none');
  }, [world, frozen, forceLevel]);

  useEffect(() => {
    if (colorBy !== 'none' || wireframe) return paint(world, { colorBy, wireframe });
  }, [world, colorBy, wireframe]);

  useEffect(() => {
    if (bounds || cells || frozen || target) return showOutlines(world, { bounds, cells, frozen, target });
  }, [world, bounds, cells, frozen, target]);

  const share = useRef(splitAt);
  useLayoutEffect(() => {
    share.current = splitAt;
    world.requestFrame();
  }, [world, splitAt]);
  useEffect(() => (split ? showSource(world, share) : undefined), [world, split]);

  return [views, changeViews];
}
