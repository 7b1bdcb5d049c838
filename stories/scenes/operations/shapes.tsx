import type { ThreeElements } from '@react-three/fiber';
import type { ReactNode } from 'react';
import {
  BoxGeometry,
  CylinderGeometry,
  DoubleSide,
  MeshStandardMaterial,
  Plane,
  SphereGeometry,
  TorusGeometry,
  Vector3,
} from 'three';
import type { Point } from '../../../scenes/scene-data';

/** Past the site's near edge, where the section cuts nothing. */
export const UNCUT_M = 40;

/** Keeps what lies beyond it, as seen from the gate. Every material of the site has it. */
export const section = new Plane(new Vector3(0, 0, -1), UNCUT_M);

export const CUTS = [section];

const paint = (color: string, more = {}): MeshStandardMaterial =>
  new MeshStandardMaterial({
    color,
    roughness: 0.6,
    side: DoubleSide,
    clippingPlanes: CUTS,
    clipShadows: true,
    ...more,
  });

export const PAINTS = {
  concrete: paint('#d9d6cf'),
  cladding: paint('#7f97ad'),
  steel: paint('#f1f3f5'),
  dark: paint('#4b5561'),
  wood: paint('#c99a62'),
  glass: paint('#5fa3cf', { transparent: true, opacity: 0.45, roughness: 0.15 }),
};

const SHAPES = {
  box: new BoxGeometry(),
  drum: new CylinderGeometry(0.5, 0.5, 1, 48),
  ball: new SphereGeometry(0.5, 32, 16),
  hoop: new CylinderGeometry(0.5, 0.5, 1, 48, 1, true),
  ring: new TorusGeometry(0.5, 0.06, 8, 32).rotateX(Math.PI / 2),
};

interface SolidProps extends Omit<ThreeElements['mesh'], 'scale' | 'position'> {
  shape?: keyof typeof SHAPES;
  of?: keyof typeof PAINTS;
  size: Point;
  at: Point;
}

/** A shape of that size in metres, with its middle at a point. */
export function Solid({ shape = 'box', of = 'steel', size, at, ...props }: SolidProps): ReactNode {
  return (
    <mesh
      geometry={SHAPES[shape]}
      material={PAINTS[of]}
      scale={size}
      position={at}
      castShadow={of !== 'glass'}
      receiveShadow
      {...props}
    />
  );
}

/** An element for each of `count` places, `pitchM` apart round zero. */
export function spread(count: number, pitchM: number, place: (offsetM: number, at: number) => ReactNode): ReactNode[] {
  return Array.from({ length: count }, (_none, at) => place((at - (count - 1) / 2) * pitchM, at));
}
