import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import type { ReactNode } from 'react';
import { createForest } from '../../scenes/forest';
import { KitModels } from '../../scenes/KitModels';
import { countSceneTriangles, type SceneData } from '../../scenes/scene-data';
import { Surroundings } from '../../scenes/Surroundings';
import { HAS_GPU, IS_NARROW, IS_WEAK } from '../support/device';
import { Caption, countOf, Page, Progress } from '../support/Page';
import { useScene } from '../support/use-scene';
import { Orbit, useOwnStore, Viewport } from '../support/Viewport';

const createForestOf = (trees: number): SceneData => createForest({ trees });

function ForestPage({ trees }: { trees: number }): ReactNode {
  const store = useOwnStore();
  const scene = useScene(createForestOf, trees);
  return (
    <Page>
      {scene && (
        <>
          <Viewport from={[0, 70, 150]} shadows={false}>
            <Surroundings scene={scene} />
            <LODWorld store={store}>
              <KitModels scene={scene} />
            </LODWorld>
            <Orbit autoRotate autoRotateSpeed={0.3} target={[0, 20, 0]} />
          </Viewport>
          <Caption
            title={`${countOf(trees, 'trees')}, ${countOf(countSceneTriangles(scene), 'triangles')}`}
            text="One <ScreenLOD> with an array of instances. Far trees are impostors, chosen for a whole cell of the index at a time. Plant up to a million under Controls."
          />
        </>
      )}
      <Progress store={store} />
      <LODDebugPanel store={store} defaultOpen={!IS_NARROW} defaultSections={['figures', 'views']} />
    </Page>
  );
}

export default {
  title: 'Scenes/Forest',
  render: (args) => <ForestPage key={args.trees} {...args} />,
  args: { trees: !HAS_GPU ? 1000 : IS_WEAK ? 10_000 : 100_000 },
  argTypes: { trees: { control: 'inline-radio', options: [1000, 10_000, 100_000, 1_000_000] } },
} satisfies Meta<typeof ForestPage>;

export const Forest: StoryObj = {};
