import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { useEffect, useState, type ReactNode } from 'react';
import { Outdoors } from '../support/Outdoors';
import { Caption, Page } from '../support/Page';
import { levelsOf, TANK } from '../support/turned';
import { Orbit, Viewport } from '../support/Viewport';

const REST_MS = 800;
const COARSEST = TANK.errors.length - 1;

interface Args {
  fadeDuration: number;
  magnify: boolean;
}

function FadePage({ fadeDuration, magnify }: Args): ReactNode {
  const [level, setLevel] = useState(0);
  const [timer] = useState({ id: 0 });
  useEffect(() => () => clearTimeout(timer.id), [timer]);
  const switchSoon = (): void => {
    clearTimeout(timer.id);
    timer.id = window.setTimeout(() => setLevel(COARSEST - level), REST_MS);
  };
  return (
    <Page style={{ imageRendering: 'pixelated' }}>
      <Viewport from={[5, 5, 8.5]} nearM={0.2} dpr={magnify ? 0.25 : 1}>
        <Outdoors radiusM={10} />
        <LODWorld fadeDuration={fadeDuration} onSettled={switchSoon}>
          <ScreenLOD geometricErrors={TANK.errors} forceLevel={level}>
            {levelsOf(TANK)}
          </ScreenLOD>
        </LODWorld>
        <Orbit target={[0, 2, 0]} />
      </Viewport>
      <Caption
        title="A fade in slow motion"
        text="The old and the new level share one 4 × 4 pattern, so each pixel shows exactly one of them. Nothing is blended or sorted, and at rest nothing is stippled."
      />
    </Page>
  );
}

export default {
  title: 'Lessons/Fade',
  render: (args) => <FadePage {...args} />,
  args: { fadeDuration: 5, magnify: true },
  argTypes: { fadeDuration: { control: { type: 'range', min: 0, max: 12, step: 0.1 } } },
} satisfies Meta<Args>;

export const Fade: StoryObj = {};
