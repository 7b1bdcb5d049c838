import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { createShell, listPositions, type Shell } from './shell';

const LEAST_VOXELS = 4;
const MOST_VOXELS = 112;

/** One skin round a shell, which joins its pieces and closes gaps under a voxel. Nothing when it needs too many. */
export function wrap(shell: Shell, voxelSize: number): Shell | undefined {
  const positions = listPositions(shell);
  const voxels = Math.ceil(MeshoptSimplifier.getScale(positions, 3) / voxelSize);
  if (voxels > MOST_VOXELS) return;
  const corners = MeshoptSimplifier.remesh(shell.indices, positions, 3, Math.max(LEAST_VOXELS, voxels), ['Solve']);
  if (corners.length === 0) return;
  return createShell(corners, MeshoptSimplifier.generatePositionRemap(corners, 3));
}
