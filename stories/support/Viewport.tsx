import { OrbitControls } from '@react-three/drei';
import { Canvas, type CanvasProps } from '@react-three/fiber';
import { createLODStore, type LODStore } from 'r3f-lod';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { FAR_M, FOV_DEGREES, TONE_MAPPING, type Point } from '../../scenes/scene-data';
import { HAS_GPU, IS_WEAK } from './device';

interface ViewportProps extends Omit<CanvasProps, 'camera'> {
  /** Where the camera starts. */
  from: Point;
  fov?: number;
  nearM?: number;
}

/** The canvas of every story. */
export function Viewport({ from, fov = FOV_DEGREES, nearM = 1, ...props }: ViewportProps): ReactNode {
  return (
    <Canvas
      shadows={HAS_GPU && 'percentage'}
      dpr={[1, IS_WEAK ? 1.5 : 2]}
      gl={{ toneMapping: TONE_MAPPING }}
      camera={{ position: from, fov, near: nearM, far: FAR_M }}
      {...props}
    />
  );
}

/** Orbits, and stays above the ground. */
export function Orbit(props: ComponentProps<typeof OrbitControls>): ReactNode {
  return <OrbitControls makeDefault maxPolarAngle={0.52 * Math.PI} maxDistance={FAR_M / 4} {...props} />;
}

/** A store that the page round the canvas can read too. */
export function useOwnStore(): LODStore {
  return useState(createLODStore)[0];
}
