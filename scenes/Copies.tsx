import { useFrame } from '@react-three/fiber';
import { createContext, use, useMemo, useRef, type ReactNode } from 'react';
import { Quaternion, Vector3, type Group, type Object3D } from 'three';
import { countCopies, listMatrices, type SceneModel } from './scene-data';

/** Replaces the canvas's clock for moving things, so that a picture can be taken at a set time. */
export const SceneClock = createContext<{ elapsedTime: number } | null>(null);

export interface Pose {
  position: Vector3;
  quaternion: Quaternion;
  scale: Vector3;
}

interface CopiesProps {
  model: Pick<SceneModel, 'placements' | 'move'>;
  /** Makes one copy: a single object that takes the pose as its props. */
  children(pose: Pose, index: number): ReactNode;
}

const drifted = new Vector3();

/** Runs before the frame callbacks that choose levels. */
export function useSceneTime(callback: (seconds: number) => void): void {
  const clock = use(SceneClock);
  useFrame((state) => callback((clock ?? state.clock).elapsedTime), -1);
}

/** Each frame, tells where each drifting copy of the model is. The vector is reused. */
export function useDrift(
  model: Pick<SceneModel, 'placements' | 'drift'>,
  onMove: (index: number, position: Vector3) => void,
): void {
  useSceneTime((seconds) => {
    const { drift } = model;
    if (!drift) return;
    for (let index = 0; index < countCopies(model); index += drift.everyNth)
      onMove(index, drift.positionAt(index, seconds, drifted));
  });
}

/** An element for each copy of a model, moved by ref if the model moves. */
export function Copies({ model, children }: CopiesProps): ReactNode {
  const group = useRef<Group>(null);
  const poses = useMemo(() => listPoses(model), [model]);
  useSceneTime((seconds) => {
    const { move } = model;
    if (move) group.current?.children.forEach((copy: Object3D, index) => move(index, seconds, copy));
  });
  return <group ref={group}>{poses.map(children)}</group>;
}

export function listPoses(model: Pick<SceneModel, 'placements'>): Pose[] {
  return listMatrices(model).map((matrix) => {
    const pose = { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() };
    matrix.decompose(pose.position, pose.quaternion, pose.scale);
    return pose;
  });
}
