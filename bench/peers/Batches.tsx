import type { ReactNode } from 'react';
import { Object3D, type Matrix4 } from 'three';
import { useSceneTime } from '../../scenes/Copies';
import { countCopies } from '../../scenes/scene-data';
import type { Piece } from './pieces';

export interface Batch {
  object: Object3D;
  /** The pieces in it that move, each with a way to place one of its copies. */
  movers: { piece: Piece; setMatrix(copy: number, matrix: Matrix4): void }[];
}

const scratch = new Object3D();

/** Shows a peer's batches, and moves the copies in them that move. */
export function Batches({ batches }: { batches: Batch[] }): ReactNode {
  const movers = batches.flatMap((batch) => batch.movers);
  useSceneTime((seconds) => {
    for (const { piece, setMatrix } of movers) {
      for (let copy = 0; copy < countCopies(piece); copy++) {
        piece.move!(copy, seconds, scratch);
        scratch.updateMatrix();
        setMatrix(copy, scratch.matrix);
      }
    }
  });
  return batches.map(({ object }) => <primitive key={object.uuid} object={object} />);
}
