import type { ThreeElements } from '@react-three/fiber';
import { useEffect, useInsertionEffect, useRef, useState, type ReactNode } from 'react';
import { Group } from 'three';
import { useWorld } from '../react/world-context';
import { TilesFeed, type TilesOptions } from './tiles-feed';

export interface LODTilesProps extends Omit<ThreeElements['group'], 'args'>, TilesOptions {
  /** The `tileset.json` of any 3D Tiles 1.0 or 1.1. */
  src: string;
}

/** Shows anyone's 3D Tiles with `3d-tiles-renderer`, in the world's loop and within its settings. */
export function LODTiles(props: LODTilesProps): ReactNode {
  const { src, pixelError, extendTiles, onLoad, onError, children, ...groupProps } = props;
  const world = useWorld('<LODTiles>');
  const [holder] = useState(() => new Group());
  const options = useRef<TilesOptions>({}).current;
  const { castShadow, receiveShadow } = groupProps;
  useInsertionEffect(
    () => void Object.assign(options, { pixelError, extendTiles, onLoad, onError, castShadow, receiveShadow }),
  );
  useEffect(() => {
    let feed: TilesFeed | undefined;
    const open = (): void => {
      feed?.dispose();
      try {
        feed = new TilesFeed(src, world, options, open);
        holder.add(feed.tiles.group);
      } catch (cause) {
        const message = `r3f-lod: <LODTiles> could not open ${src} (${String(cause)}).`;
        world.report(new Error(message, { cause }), options.onError);
      }
    };
    open();
    return () => feed?.dispose();
  }, [src, world, holder, options]);
  useEffect(() => world.requestFrame(), [world, pixelError, castShadow, receiveShadow]);
  return (
    <group {...groupProps}>
      <primitive object={holder} />
      {children}
    </group>
  );
}
