import type { ReactNode } from 'react';
import { createBuilding } from '../../scenes/park/building';
import { createRandom } from '../../scenes/random';
import type { Point } from '../../scenes/scene-data';
import { createTree, SPECIES } from '../../scenes/tree';
import { Outdoors } from '../support/Outdoors';
import { Page } from '../support/Page';
import { Orbit, Viewport } from '../support/Viewport';

export const building = createBuilding(8, createRandom(2));
export const tree = createTree(SPECIES[3], createRandom(1));

interface ExampleProps {
  /** About the height of what is shown. */
  sizeM: number;
  overlay?: ReactNode;
  children: ReactNode;
}

/** The canvas round a component's example. It draws on demand, as a docs page may hold several. */
export function Example({ sizeM, overlay, children }: ExampleProps): ReactNode {
  const from: Point = [1.2 * sizeM, 1.1 * sizeM, 2.4 * sizeM];
  return (
    <Page>
      <Viewport from={from} fov={35} frameloop="demand">
        <Outdoors radiusM={4 * sizeM} />
        {children}
        <Orbit target={[0, 0.3 * sizeM, 0]} />
      </Viewport>
      {overlay}
    </Page>
  );
}

export const range = (min: number, max: number, step: number) =>
  ({ control: { type: 'range', min, max, step } }) as const;

/** For props that take a model, a function or the like, which a control cannot make. */
export const withoutControls = (...names: string[]): Record<string, { control: false }> =>
  Object.fromEntries(names.map((name) => [name, { control: false }]));

export const MODEL_PROPS = [
  'src',
  'fallbackSrc',
  'object',
  'instances',
  'partKey',
  'parts',
  'static',
  'ref',
  'onLoad',
  'onError',
];
