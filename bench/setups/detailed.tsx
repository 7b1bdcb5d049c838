import { Detailed } from '@react-three/drei';
import { Copies } from '../../scenes/Copies';
import { listPieces } from '../peers/pieces';
import { simplifyToShare } from '../peers/simplify';
import type { Setup } from './setup';

const SHARES = [1, 0.5, 0.25, 0.1, 0.05];
const DISTANCES_IN_RADII = [0, 4, 8, 16, 32];

/** drei's `Detailed` as it is usually set up: fixed shares of the triangles at fixed distances. */
export const detailed: Setup = {
  mount: (scene) => ({
    element: listPieces(scene).map((piece) => {
      const { geometry, material } = piece;
      const distances = DISTANCES_IN_RADII.map((radii) => radii * geometry.boundingSphere!.radius);
      const levels = SHARES.map((share) => (
        <mesh key={share} geometry={simplifyToShare(geometry, share)} material={material} />
      ));
      return (
        <Copies key={geometry.uuid} model={piece}>
          {(pose, index) => (
            <Detailed key={index} {...pose} distances={distances}>
              {levels}
            </Detailed>
          )}
        </Copies>
      );
    }),
  }),
};
