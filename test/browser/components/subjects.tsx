import type { ThreeElements } from '@react-three/fiber';
import { ScreenLOD, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import {
  BoxGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  ShaderMaterial,
  SphereGeometry,
  type AnimationClip,
  type Object3D,
} from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';

const LEVEL_COLORS = ['red', 'lime', 'blue'];
/** No sum of some is another. */
export const LEVEL_TRIANGLES = [108, 48, 12];
/** In the standard view, the second level starts at 10 m and the third at 100 m. */
export const LEVEL_ERRORS = [0, 0.02, 0.2];

/** A cube of side 2, in the colour and with the triangles of one level. */
export function levelMesh(level: number, size = 2): Mesh<BoxGeometry, MeshBasicMaterial> {
  const cuts = 3 - level;
  return new Mesh(
    new BoxGeometry(size, size, size, cuts, cuts, cuts),
    new MeshBasicMaterial({ color: LEVEL_COLORS[level] }),
  );
}

export function Cube({ level = 2, size = 2, color = LEVEL_COLORS[level], ...props }: CubeProps): ReactNode {
  return (
    <mesh {...props}>
      <boxGeometry args={[size, size, size, 3 - level, 3 - level, 3 - level]} />
      <meshBasicMaterial color={color} />
    </mesh>
  );
}

type CubeProps = ThreeElements['mesh'] & { level?: number; size?: number; color?: string };

/** The standard asset: three authored levels with one outline. */
export function Asset({ size, ...props }: ScreenLODProps & { size?: number }): ReactNode {
  const thresholds = props.coverage || props.distances ? {} : { geometricErrors: LEVEL_ERRORS };
  return (
    <ScreenLOD {...thresholds} {...props}>
      {LEVEL_COLORS.map((_color, level) => (
        <Cube key={level} level={level} size={size} />
      ))}
    </ScreenLOD>
  );
}

export function Lights(): ReactNode {
  return (
    <>
      <ambientLight intensity={1} />
      <directionalLight position={[1, 2, 3]} intensity={2} />
    </>
  );
}

export type Ball = Mesh<SphereGeometry, MeshStandardMaterial>;

/** Three white balls in a row, named `pump`, `valve` and `tank`; the first two are in the group `hall`. */
export function createPlant(): { plant: Group; pump: Ball; valve: Ball; tank: Ball } {
  const [pump, valve, tank] = ['pump', 'valve', 'tank'].map((name, at) => {
    const ball = new Mesh(new SphereGeometry(1, 20, 10), new MeshStandardMaterial());
    ball.position.x = 3 * (at - 1);
    return Object.assign(ball, { name, userData: { tag: `T-${at}` } });
  });
  const hall = Object.assign(new Group(), { name: 'hall' }).add(pump, valve);
  return { plant: new Group().add(hall, tank), pump, valve, tank };
}

export function flatShader(rgb: string): ShaderMaterial {
  return new ShaderMaterial({ fragmentShader: `void main() { gl_FragColor = vec4(${rgb}, 1.0); }` });
}

export async function toGlb(objects: Object3D | Object3D[], animations: AnimationClip[] = []): Promise<ArrayBuffer> {
  return (await new GLTFExporter().parseAsync(objects, { binary: true, animations, trs: true })) as ArrayBuffer;
}

/** A promise that the test settles. */
export function later<Value = void>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve!: (value: Value) => void;
  return { promise: new Promise<Value>((settle) => (resolve = settle)), resolve };
}
