import { useFrame } from '@react-three/fiber';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD, useLOD, type LODInstances } from 'r3f-lod';
import type { ReactNode } from 'react';
import { MathUtils } from 'three';
import { useStore } from 'zustand';
import type { Point } from '../../scenes/scene-data';
import { Outdoors } from '../support/Outdoors';
import { Caption, countOf, Legend, Page } from '../support/Page';
import { BOLT, gridOf, levelsOf, SIDES_LEGEND, TANK, TOWER, type Turned } from '../support/turned';
import { useOwnStore, Viewport } from '../support/Viewport';

/** Right for a tank of a few metres, seen through an ordinary lens. */
const DISTANCES = [0, 12, 60, 200];

interface Subject {
  shape: Turned;
  instances?: LODInstances;
  radiusM: number;
  from: Point;
  target: Point;
  zooms?: boolean;
}

interface Args {
  pixelError: number;
}

function Pane({ subject, pixelError }: { subject: Subject; pixelError?: number }): ReactNode {
  const { shape, instances, radiusM, from, target, zooms } = subject;
  const store = useOwnStore();
  const triangles = useStore(store, (state) => state.stats.triangles);
  const thresholds = pixelError === undefined ? { distances: DISTANCES } : { geometricErrors: shape.errors };
  return (
    <div>
      <Viewport from={from} nearM={radiusM / 20} onCreated={({ camera }) => camera.lookAt(...target)}>
        <Outdoors radiusM={radiusM} />
        <LODWorld store={store} pixelError={pixelError}>
          <ScreenLOD {...thresholds} instances={instances}>
            {levelsOf(shape)}
          </ScreenLOD>
          {zooms && <Zoom />}
        </LODWorld>
      </Viewport>
      <div className="card">
        <h1>{pixelError === undefined ? 'Fixed distances' : `Pixel error: ${pixelError}`}</h1>
        <p>{countOf(triangles, 'triangles')}</p>
      </div>
    </div>
  );
}

function Zoom(): ReactNode {
  const setFov = useLOD((state) => state.setFov);
  // By the page's clock, which both panes share.
  useFrame(() => setFov(Math.exp(MathUtils.mapLinear(Math.cos(performance.now() / 2500), 1, -1, 1.5, 3.4))), -1);
  return null;
}

function compare(subject: Subject, title: string, text: string): StoryObj<Args> {
  return {
    render: ({ pixelError }) => (
      <Page>
        <div className="panes">
          <Pane subject={subject} />
          <Pane subject={subject} pixelError={pixelError} />
        </div>
        <Caption title={title} text={text}>
          <Legend entries={SIDES_LEGEND} />
        </Caption>
      </Page>
    ),
  };
}

export default {
  title: 'Lessons/Pixel error',
  args: { pixelError: 1 },
  argTypes: { pixelError: { control: { type: 'range', min: 0.25, max: 16, step: 0.25 } } },
} satisfies Meta<Args>;

export const Tower = compare(
  { shape: TOWER, radiusM: 150, from: [60, 130, 210], target: [0, 35, 0] },
  'Large things are far away',
  'Both sides have the same four levels. Distances that suit a tank give this cooling tower five sides. Pixel error knows how large it is on screen.',
);

export const Bolt = compare(
  { shape: BOLT, instances: gridOf(12, 0.09), radiusM: 1, from: [0.7, 1.1, 1.7], target: [0, -0.15, 0] },
  'Small things are near',
  'By the same distances every bolt is close, and gets 96 sides. Pixel error draws the same outlines with a fraction of the triangles.',
);

export const ZoomLens = compare(
  { shape: TANK, instances: gridOf(3, 7), radiusM: 20, from: [70, 60, 220], target: [0, 1, 0], zooms: true },
  'A lens changes size, not distance',
  "The camera stands still and narrows its field of view. Pixel error follows the camera's projection, so detail arrives as it becomes visible.",
);
