import { useFrame } from '@react-three/fiber';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import type { ReactNode } from 'react';
import { Outdoors } from '../support/Outdoors';
import { Caption, Legend, Page } from '../support/Page';
import { gridOf, levelsOf, SIDES_LEGEND, TANK } from '../support/turned';
import { useOwnStore, Viewport } from '../support/Viewport';

const TANKS = gridOf(16, 6);

/** Swoops into the field and out again. */
function Swoop(): ReactNode {
  useFrame(({ camera, clock }) => {
    const distanceM = 130 - 90 * Math.cos(clock.elapsedTime / 4);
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
          <ScreenLOD geometricErrors={TANK.errors} instances={TANKS}>
            {levelsOf(TANK)}
          </ScreenLOD>
        </LODWorld>
        <Swoop />
      </Viewport>
      <Caption
        title="A budget raises the error, evenly"
        text="Close up, this field wants more triangles than the dashed line allows. The kit raises the pixel error just enough, says by how much, and gives the detail back when there is room."
      >
        <Legend entries={SIDES_LEGEND} />
      </Caption>
      <LODDebugPanel store={store} />
    </Page>
  );
}

export default {
  title: 'Lessons/Triangle budget',
  render: (args) => <BudgetPage {...args} />,
  args: { triangles: 55_000 },
  argTypes: { triangles: { control: { type: 'range', min: 15_000, max: 150_000, step: 5000 } } },
} satisfies Meta<typeof BudgetPage>;

export const TriangleBudget: StoryObj = { name: 'Triangle budget' };
