import { useFrame } from '@react-three/fiber';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { Imposter, LODWorld, ScreenLOD } from 'r3f-lod';
import { useRef, useState, type ReactNode } from 'react';
import type { DirectionalLight } from 'three';
import { createBuilding } from '../../scenes/park/building';
import { createRandom } from '../../scenes/random';
import { Tag, useLevels } from '../support/Exhibit';
import { Caption, Page, Progress } from '../support/Page';
import { Orbit, useOwnStore, Viewport } from '../support/Viewport';

const PITCH_M = 48;
const SKY = '#dfe9f0';

function Sun(): ReactNode {
  const sun = useRef<DirectionalLight>(null);
  useFrame(({ clock }) =>
    sun.current!.position.setFromSphericalCoords(200, 0.95, 1.5 * Math.sin(clock.elapsedTime / 3 - 0.5)),
  );
  return (
    <directionalLight ref={sun} color="#ffefd8" intensity={3} castShadow shadow-mapSize={2048} shadow-normalBias={0.3}>
      <orthographicCamera attach="shadow-camera" args={[-130, 130, 130, -130, 1, 400]} />
    </directionalLight>
  );
}

function Lineup(): ReactNode {
  const [building] = useState(() => createBuilding(13, createRandom(4)));
  const [levels, ref] = useLevels();
  const [meshLevels, meshRef] = useLevels();
  const proxy = levels.findIndex(({ kind }) => kind === 'proxy');
  const mesh = meshLevels.findLastIndex(({ kind }) => kind === 'mesh');
  const place = (column: number) => ({ object: building, 'position-x': (column - 1.5) * PITCH_M, castShadow: true });
  const tags = [
    ['Source', levels[0]?.triangles],
    ['Simplified mesh', meshLevels[mesh]?.triangles],
    ['Baked proxy', levels[proxy]?.triangles],
    ['Impostor', 2],
  ] as const;
  return (
    <>
      <ScreenLOD {...place(0)} forceLevel="finest" />
      {/* A bake holds no style, so a styled object has mesh levels only. */}
      <ScreenLOD {...place(1)} ref={meshRef} emissive="black" forceLevel={Math.max(0, mesh)} />
      <ScreenLOD {...place(2)} ref={ref} forceLevel={Math.max(0, proxy)} />
      <Imposter {...place(3)} resolution={128} />
      {tags.map(([title, triangles], column) => (
        <Tag key={title} title={title} triangles={triangles} position={[(column - 1.5) * PITCH_M, 66, 0]} />
      ))}
    </>
  );
}

function KindsPage(): ReactNode {
  const store = useOwnStore();
  return (
    <Page>
      <Viewport from={[60, 110, 420]} fov={19} nearM={5} shadows="percentage">
        <color attach="background" args={[SKY]} />
        <fog attach="fog" args={[SKY, 500, 1200]} />
        <hemisphereLight args={['#d4e3fa', '#b0a48e', 1.4]} />
        <Sun />
        <mesh rotation-x={-Math.PI / 2} receiveShadow>
          <circleGeometry args={[2000]} />
          <meshLambertMaterial color="#cfd8e2" />
        </mesh>
        <LODWorld store={store}>
          <Lineup />
        </LODWorld>
        <Orbit target={[0, 20, 0]} />
      </Viewport>
      <Progress store={store} />
      <Caption
        title="Three kinds of level, under a moving sun"
        text="Bakes hold colours and normals, not light, so they follow the sun and cast shadows. Simplifying loses the roof long before it saves as much. Here each is drawn larger than the kit would choose to."
      />
    </Page>
  );
}

export default { title: 'Lessons/Kinds of level', render: () => <KindsPage /> } satisfies Meta;

export const KindsOfLevel: StoryObj = { name: 'Kinds of level' };
