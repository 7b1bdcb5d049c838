import { useFrame } from '@react-three/fiber';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import type { ReactNode } from 'react';
import { Outdoors } from '../support/Outdoors';
import { Caption, Page, Progress } from '../support/Page';
import { gridOf } from '../support/turned';
import { useOwnStore, Viewport } from '../support/Viewport';

const KNOTS = gridOf(14, 5);

/** Swoops into the field and out again. */
function Swoop(): ReactNode {
  useFrame(({ camera, clock }) => {
    const distanceM = 75 - 45 * Math.cos(clock.elapsedTime / 4);
    camera.position.setFromSphericalCoords(distanceM, 1.2, 0.5 + clock.elapsedTime / 20);
    camera.lookAt(0, 0, 0);
  }, -1);
  return null;
}

function BudgetPage({ triangles }: { triangles: number }): ReactNode {
  const store = useOwnStore();
  return (
    <Page>
      <Viewport from={[0, 15, 30]}>
        <Outdoors radiusM={55} />
        <LODWorld store={store} budget={{ triangles }}>
          <ScreenLOD instances={KNOTS} castShadow>
            <mesh position-y={2}>
              <torusKnotGeometry args={[1, 0.35, 128, 16]} />
              <meshStandardMaterial roughness={0.45} />
            </mesh>
          </ScreenLOD>
        </LODWorld>
        <Swoop />
      </Viewport>
      <Progress store={store} />
      <Caption
        title="A budget raises the error, evenly"
        text="Close up, this field wants more triangles than the dashed line allows. The kit raises the pixel error just enough, says by how much, and gives the detail back when there is room."
      />
      <LODDebugPanel store={store} defaultViews={{ colorBy: 'level' }} />
    </Page>
  );
}

export default {
  title: 'Lessons/Triangle budget',
  render: (args) => <BudgetPage {...args} />,
  args: { triangles: 40_000 },
  argTypes: { triangles: { control: { type: 'range', min: 5000, max: 300_000, step: 5000 } } },
} satisfies Meta<typeof BudgetPage>;

export const TriangleBudget: StoryObj = { name: 'Triangle budget' };
