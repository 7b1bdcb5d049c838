import { useFrame } from '@react-three/fiber';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { memo, useCallback, useState, type ReactNode } from 'react';
import { Outdoors } from '../support/Outdoors';
import { Caption, countOf, Legend, Page } from '../support/Page';
import { gridOf, levelsOf, SIDES_LEGEND, TANK } from '../support/turned';
import { Viewport } from '../support/Viewport';

const TANKS = gridOf(11, 7);

interface Args {
  hysteresis: number;
  swayM: number;
}

const Tanks = memo(function Tanks({ hysteresis, swayM, onSwitch }: Args & { onSwitch(): void }): ReactNode {
  return (
    <Viewport from={[0, 26, 62]} onCreated={({ camera }) => camera.lookAt(0, 0, 12)}>
      <Outdoors radiusM={60} />
      <LODWorld hysteresis={hysteresis} fadeDuration={0} onSwitch={onSwitch}>
        <ScreenLOD geometricErrors={TANK.errors} instances={TANKS}>
          {levelsOf(TANK)}
        </ScreenLOD>
      </LODWorld>
      <Sway swayM={swayM} />
    </Viewport>
  );
});

function Sway({ swayM }: Pick<Args, 'swayM'>): ReactNode {
  useFrame(({ camera }) => camera.position.setZ(62 + swayM * Math.sin(performance.now() / 400)), -1);
  return null;
}

function Pane(args: Args): ReactNode {
  const [switches, setSwitches] = useState(0);
  const count = useCallback(() => setSwitches((before) => before + 1), []);
  return (
    <div>
      <Tanks {...args} onSwitch={count} />
      <div className="card">
        <h1>{args.hysteresis > 0 ? `Hysteresis: ${args.hysteresis}` : 'No hysteresis'}</h1>
        <p>{countOf(switches, 'switches so far')}</p>
      </div>
    </div>
  );
}

export default {
  title: 'Lessons/Hysteresis',
  args: { hysteresis: 0.2, swayM: 2 },
  argTypes: {
    hysteresis: { control: { type: 'range', min: 0, max: 0.6, step: 0.05 } },
    swayM: { control: { type: 'range', min: 0, max: 12, step: 0.5 } },
  },
  render: (args) => (
    <Page>
      <div className="panes">
        <Pane {...args} hysteresis={0} />
        <Pane {...args} />
      </div>
      <Caption
        title="A swaying camera should change nothing"
        text="Without hysteresis, the tanks near a threshold flicker between two levels. With it they refine at once, but coarsen only well past the threshold. Fades are off here."
      >
        <Legend entries={SIDES_LEGEND} />
      </Caption>
    </Page>
  ),
} satisfies Meta<Args>;

export const Hysteresis: StoryObj = {};
