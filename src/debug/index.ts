// First, or Node meets React Three Fiber's `require('three')` while three is still waiting to run.
import 'three';

export { LODDebugPanel, type LODDebugPanelProps } from './LODDebugPanel';
export { listLevels, type LODLevelInfo } from './list-levels';
