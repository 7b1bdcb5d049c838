import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import type { MeshPhysicalMaterialParameters } from 'three';
import { expect, test } from 'vitest';
import { offPixels } from '../../support/stage';
import { Lights } from './subjects';
import { openWorld, PLAN_VIEW } from './world-stage';

const STRIPES = ['#335', '#c84', '#ddd', '#484'];
/** 8 pixels to a unit. */
const coveredPx = (radius: number): number => Math.PI * (8 * radius) ** 2;

const backdrop = (
  <>
    <Lights />
    {STRIPES.map((color, at) => (
      <mesh key={color} position={[3 * at - 4.5, 0, -8]}>
        <planeGeometry args={[3, 12]} />
        <meshStandardMaterial color={color} />
      </mesh>
    ))}
  </>
);

function Ball({ radius, ...glass }: { radius: number } & MeshPhysicalMaterialParameters): ReactNode {
  return (
    <mesh>
      <sphereGeometry args={[radius]} />
      <meshPhysicalMaterial transmission={1} roughness={0.05} {...(glass as object)} />
    </mesh>
  );
}

async function compare(ball: ReactNode): Promise<{ off: number; savedDraws: number }> {
  const world = await openWorld(PLAN_VIEW);
  const expected = await world.plain([backdrop, ball].map((part, key) => <group key={key}>{part}</group>));
  const { draws } = world.stage.drawn;
  await world.show(
    <>
      {backdrop}
      <ScreenLOD>{ball}</ScreenLOD>
    </>,
  );
  const off = offPixels(await world.frame(), expected).count;
  return { off, savedDraws: draws - world.stage.drawn.draws };
}

test.for([
  ['clear', 3.5, {}],
  ['tinted', 3.5, { color: '#9d9' }],
  ['milky', 3.5, { transmission: 0.3 }],
  ['half blended', 3.5, { transparent: true, opacity: 0.5 }],
  ['large', 5, {}],
  ['frosted', 3.5, { roughness: 0.4 }],
  ['thick', 2, { thickness: 2 }],
] as const)('%s glass is transmitted', async ([, radius, glass]) => {
  const { off, savedDraws } = await compare(<Ball radius={radius} {...glass} />);
  expect(off).toBeLessThanOrEqual(0.02 * coveredPx(radius));
  expect(savedDraws).toBe(0);
});
