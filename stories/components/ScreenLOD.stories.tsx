import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { levelsOf, TANK } from '../support/turned';
import { building, Example, MODEL_PROPS, range, withoutControls } from './Example';

const meta = {
  title: 'Components/ScreenLOD',
  component: ScreenLOD,
  tags: ['autodocs'],
  args: { pixelError: 1, opacity: 1 },
  argTypes: {
    pixelError: range(0, 32, 0.5),
    hysteresis: range(0, 0.9, 0.05),
    opacity: range(0, 1, 0.05),
    color: { control: 'color' },
    emissive: { control: 'color' },
    forceLevel: { control: 'select', options: [undefined, 'finest', 1, 2, 3, 'coarsest'] },
    ...withoutControls(...MODEL_PROPS, 'coverage', 'geometricErrors', 'distances'),
  },
} satisfies Meta<typeof ScreenLOD>;
export default meta;

/** Give it a model, and it makes the levels. */
export const AutomaticLevels: StoryObj<typeof meta> = {
  render: (args) => (
    <Example sizeM={32}>
      <LODWorld>
        <ScreenLOD object={building} castShadow {...args} />
      </LODWorld>
    </Example>
  ),
};

/** With `distances`, `coverage` or `geometricErrors`, each child is a level of your own. Zoom to see them switch. */
export const AuthoredLevels: StoryObj<typeof meta> = {
  args: { distances: [0, 10, 20, 40] },
  argTypes: { distances: { control: 'object' } },
  render: (args) => (
    <Example sizeM={5}>
      <LODWorld>
        <ScreenLOD {...args}>{levelsOf(TANK)}</ScreenLOD>
      </LODWorld>
    </Example>
  ),
};
