import type { ReactNode } from 'react';
import { Matrix4, Object3D } from 'three';
import { useDrift, useSceneTime } from '../../scenes/Copies';
import { countCopies } from '../../scenes/scene-data';
import type { Piece } from './pieces';

export interface Batch {
  object: Object3D;
  /** The pieces in it that move. */
  movers: Mover[];
}

export interface Mover {
  piece: Piece;
  setMatrix(copy: number, matrix: Matrix4): void;
}

const pose = new Object3D();
const matrix = new Matrix4();

/** Shows a peer's batches, and moves the copies in them that move. */
export function Batches({ batches }: { batches: Batch[] }): ReactNode {
  return (
    <>
      {batches.map(({ object }) => (
        <primitive key={object.uuid} object={object} />
      ))}
      {batches
        .flatMap(({ movers }) => movers)
        .map((mover, at) => (
          <Motion key={at} {...mover} />
        ))}
    </>
  );
}

function Motion({ piece, setMatrix }: Mover): null {
  useDrift(piece, (copy, position) =>
    setMatrix(copy, matrix.fromArray(piece.placements, 16 * copy).setPosition(position)),
  );
  useSceneTime((seconds) => {
    if (!piece.move) return;
    for (let copy = 0; copy < countCopies(piece); copy++) {
      piece.move(copy, seconds, pose);
      pose.updateMatrix();
      setMatrix(copy, pose.matrix);
    }
  });
  return null;
}
