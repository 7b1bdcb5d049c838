export { LODTiles, type LODTilesProps } from './LODTiles';
