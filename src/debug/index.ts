export { LODDebugPanel, type LODDebugPanelProps } from './LODDebugPanel';
export { listLevels, type LODLevelInfo } from './list-levels';
