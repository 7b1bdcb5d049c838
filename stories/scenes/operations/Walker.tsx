import { useAnimations } from '@react-three/drei';
import { useFrame } from '@react-three/fiber';
import { ScreenLOD, type LODGroup } from 'r3f-lod';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import {
  AnimationClip,
  Bone,
  CapsuleGeometry,
  Color,
  Float32BufferAttribute,
  MeshStandardMaterial,
  NumberKeyframeTrack,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  type BufferGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

const CIRCLE_M = 5;
const M_PER_S = 1.3;
/** Each hangs from a bone at `x` and `topY`, and swings by so many radians. */
const LIMBS = [
  { x: 0, topY: 1.52, length: 0.7, radius: 0.19, swing: 0, color: '#ff7a1a' },
  { x: 0, topY: 1.82, length: 0.29, radius: 0.125, swing: 0, color: '#fff4d6' },
  ...[-1, 1].flatMap((side) => [
    { x: 0.1 * side, topY: 0.95, length: 0.95, radius: 0.09, swing: 0.45 * side, color: '#24344d' },
    { x: 0.25 * side, topY: 1.45, length: 0.68, radius: 0.06, swing: -0.5 * side, color: '#ff7a1a' },
  ]),
];
const CLIPS = [
  new AnimationClip(
    'walk',
    1.1,
    LIMBS.map(
      ({ swing }, at) => new NumberKeyframeTrack(`limb${at}.rotation[x]`, [0, 0.55, 1.1], [swing, -swing, swing]),
    ),
  ),
];
const BODY = mergeGeometries(LIMBS.map(createLimb));

/** A skinned figure that walks round a point. */
export function Walker({ x, z, phase }: { x: number; z: number; phase: number }): ReactNode {
  const [figure] = useState(createFigure);
  const group = useRef<LODGroup>(null);
  const { actions } = useAnimations(CLIPS, figure);
  useEffect(() => void actions.walk!.play(), [actions]);
  useFrame(({ clock }) => {
    const angle = phase + (clock.elapsedTime * M_PER_S) / CIRCLE_M;
    group.current!.position.set(x + CIRCLE_M * Math.cos(angle), 0, z + CIRCLE_M * Math.sin(angle));
    group.current!.rotation.y = -angle;
  });
  return (
    <ScreenLOD ref={group} name="Walker">
      <primitive object={figure} />
    </ScreenLOD>
  );
}

function createLimb({ x, topY, length, radius, color }: (typeof LIMBS)[number], bone: number): BufferGeometry {
  const limb = new CapsuleGeometry(radius, length - 2 * radius, 6, 20).translate(x, topY - length / 2, 0);
  const forEachVertex = (values: number[]): number[] => Array(limb.attributes.position.count).fill(values).flat();
  return limb
    .setAttribute('color', new Float32BufferAttribute(forEachVertex(new Color(color).toArray()), 3))
    .setAttribute('skinIndex', new Uint16BufferAttribute(forEachVertex([bone, 0, 0, 0]), 4))
    .setAttribute('skinWeight', new Float32BufferAttribute(forEachVertex([1, 0, 0, 0]), 4));
}

function createFigure(): SkinnedMesh {
  const bones = LIMBS.map(({ x, topY }, at) =>
    Object.assign(new Bone(), { name: `limb${at}` })
      .translateX(x)
      .translateY(topY),
  );
  const figure = new SkinnedMesh(BODY, new MeshStandardMaterial({ vertexColors: true })).add(...bones);
  figure.updateMatrixWorld(true);
  figure.bind(new Skeleton(bones));
  figure.castShadow = true;
  return figure;
}
