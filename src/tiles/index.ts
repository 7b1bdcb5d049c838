// First, or Node meets React Three Fiber's `require('three')` while three is still waiting to run.
import 'three';

export { LODTiles, type LODTilesProps } from './LODTiles';
