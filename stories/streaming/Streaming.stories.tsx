import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import { useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Outdoors } from '../support/Outdoors';
import { Caption, Page } from '../support/Page';
import { Orbit, useOwnStore, Viewport } from '../support/Viewport';

interface StreamingProps {
  megabitsPerSecond: number;
  memoryMB: number;
}

/** A `fetch` whose answers take turns on a line of that speed. */
function useSlowFetch(megabitsPerSecond: number): (url: string, init: RequestInit) => Promise<Response> {
  const freeAtMs = useRef(0);
  return async (url, init) => {
    const response = await fetch(url, init);
    const body = await response.blob();
    freeAtMs.current = Math.max(freeAtMs.current, performance.now()) + (8 * body.size) / (1000 * megabitsPerSecond);
    await new Promise((resolve) => setTimeout(resolve, freeAtMs.current - performance.now()));
    return new Response(body, response);
  };
}

function StreamingPage({ megabitsPerSecond, memoryMB }: StreamingProps): ReactNode {
  const store = useOwnStore();
  const slowFetch = useSlowFetch(megabitsPerSecond);
  const [visit, setVisit] = useState(0);
  const [chosen, setChosen] = useState<string>();
  const { done, total } = useStore(store, (state) => state.stats.progress);
  return (
    <Page>
      <Viewport from={[150, 75, 210]}>
        <Outdoors radiusM={600} ground="#8d9a7c" />
        <LODWorld store={store} fetch={slowFetch} budget={{ memoryMB }}>
          <ScreenLOD
            src={`town/tileset.json?visit=${visit}`}
            position-y={0.5}
            parts={chosen ? { [chosen]: { color: 'orangered' } } : undefined}
            onClick={(event) => (event.stopPropagation(), event.delta < 4 && setChosen(event.part?.id))}
            castShadow
            receiveShadow
          />
        </LODWorld>
        <Orbit target={[0, 15, 60]} />
      </Viewport>
      <Caption
        title="A town arrives coarse, and whole"
        text="Then the tiles with the largest error on screen follow. Move about, click a building, and slow the network or shrink the memory in the controls."
      >
        <div className="row">
          <button onClick={() => setVisit(visit + 1)}>Load again</button>
          {done < total && <progress aria-label="Tiles loaded" value={done} max={total} />}
        </div>
      </Caption>
      <LODDebugPanel store={store} />
    </Page>
  );
}

export default {
  title: 'Scenes/Streaming',
  render: (args) => <StreamingPage {...args} />,
  args: { megabitsPerSecond: 8, memoryMB: 64 },
  argTypes: {
    megabitsPerSecond: { name: 'Network, Mbit/s', control: { type: 'range', min: 0.5, max: 100, step: 0.5 } },
    memoryMB: { name: 'budget.memoryMB', control: { type: 'range', min: 2, max: 128 } },
  },
} satisfies Meta<typeof StreamingPage>;

export const Streaming: StoryObj = {};
