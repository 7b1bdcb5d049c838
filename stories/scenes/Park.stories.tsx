import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import { useState, type ReactNode } from 'react';
import { KitModels } from '../../scenes/KitModels';
import { countSceneCopies, countSceneTriangles } from '../../scenes/scene-data';
import { Surroundings } from '../../scenes/Surroundings';
import { IS_NARROW } from '../support/device';
import { Caption, countOf, Page, Progress } from '../support/Page';
import { BLOCKS_ACROSS_CONTROL, createParkOf, FIRST_BLOCKS_ACROSS } from '../support/park';
import { useScene } from '../support/use-scene';
import { useOwnStore, Viewport } from '../support/Viewport';
import { Flight } from './Flight';

function ParkPage({ blocksAcross }: { blocksAcross: number }): ReactNode {
  const store = useOwnStore();
  const scene = useScene(createParkOf, blocksAcross);
  const [isFlying, setFlying] = useState(!matchMedia('(prefers-reduced-motion)').matches);
  return (
    <Page>
      {scene && (
        <>
          <Viewport from={scene.views[1].position}>
            <Surroundings scene={scene} />
            <LODWorld store={store}>
              <KitModels scene={scene} />
              <Flight blocksAcross={blocksAcross} isFlying={isFlying} onTakeOver={() => setFlying(false)} />
            </LODWorld>
          </Viewport>
          <Caption
            title={`${countOf(countSceneCopies(scene), 'objects')}, ${countOf(countSceneTriangles(scene), 'triangles')}`}
            text="Every window and leaf is modelled, and no level is authored. Drag to look round, or click a building."
          >
            <div className="row">
              <button onClick={() => setFlying(!isFlying)}>{isFlying ? 'Stop the flight' : 'Fly on'}</button>
            </div>
          </Caption>
        </>
      )}
      <Progress store={store} />
      <LODDebugPanel store={store} defaultOpen={!IS_NARROW} />
    </Page>
  );
}

export default {
  title: 'Scenes/Park',
  render: (args) => <ParkPage key={args.blocksAcross} {...args} />,
  args: { blocksAcross: FIRST_BLOCKS_ACROSS },
  argTypes: { blocksAcross: BLOCKS_ACROSS_CONTROL },
} satisfies Meta<typeof ParkPage>;

export const Park: StoryObj = {};
