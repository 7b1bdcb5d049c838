import { screen } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { createLODStore, LODWorld, type LODStats, type LODStore, type LODWorldProps } from 'r3f-lod';
import { LODDebugPanel, type LODDebugPanelProps } from 'r3f-lod/debug';
import type { ReactElement, ReactNode } from 'react';
import { createStage, type TestStage } from '../../support/stage';

/** From 10 away on the stage, these are 0, 1.9 and 7.4 px. */
export const ERRORS = [0, 0.1, 0.4];
export const TRIANGLES = [500, 80, 20];

/** Three authored levels of a white ball. */
export const BALL: ReactElement[] = [4, 1, 0].map((detail) => (
  <mesh key={detail}>
    <icosahedronGeometry args={[1, detail]} />
    <meshBasicMaterial />
  </mesh>
));

export interface Rig {
  stage: TestStage;
  store: LODStore;
  show(children: ReactNode, hasPanel?: boolean): Promise<void>;
  /** Draws until nothing changes, and gives the figures. */
  settle(): Promise<LODStats>;
}

/** A world seen from 10 away, with all of the panel unfolded. */
export async function openPanel(
  children: ReactNode,
  world: LODWorldProps = {},
  panel: LODDebugPanelProps = {},
): Promise<Rig> {
  const stage = await createStage({ camera: { position: [0, 0, 10] } });
  const store = createLODStore();
  const settle = async (): Promise<LODStats> => {
    // The panel's effects, and the figures, follow a moment later.
    await new Promise((resolve) => setTimeout(resolve, 20));
    await stage.settle(store);
    await new Promise((resolve) => setTimeout(resolve, 270));
    return store.getState().stats;
  };
  const show = async (content: ReactNode, hasPanel = true): Promise<void> => {
    await stage.show(
      <LODWorld store={store} fadeDuration={0} {...world}>
        {content}
        {hasPanel && (
          <LODDebugPanel defaultSections={['figures', 'settings', 'views', 'object', 'switches']} {...panel} />
        )}
      </LODWorld>,
    );
    await settle();
  };
  await show(children);
  return { stage, store, show, settle };
}

export async function type(name: string, text: string): Promise<void> {
  await userEvent.tripleClick(await screen.findByRole('textbox', { name }));
  await userEvent.keyboard(text);
  await userEvent.tab();
}

export const choose = (name: string, option: string): Promise<void> =>
  userEvent.selectOptions(screen.getByRole('combobox', { name }), option);

export const tick = (name: string): Promise<void> => userEvent.click(screen.getByRole('checkbox', { name }));

export const press = (name: string | RegExp): Promise<void> => userEvent.click(screen.getByRole('button', { name }));

export const textOf = (section: string): string => screen.getByRole('region', { name: section }).textContent;
