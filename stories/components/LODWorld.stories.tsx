import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { gridOf } from '../support/turned';
import { Example, range, tree, withoutControls } from './Example';

const trees = gridOf(9, 11);

const meta = {
  title: 'Components/LODWorld',
  component: LODWorld,
  tags: ['autodocs'],
  args: {
    pixelError: 1,
    hysteresis: 0.2,
    fadeDuration: 0.3,
    occlusion: true,
    shadowLevel: 'auto',
    budget: { triangles: 500_000 },
  },
  argTypes: {
    pixelError: range(0, 16, 0.25),
    hysteresis: range(0, 0.9, 0.05),
    fadeDuration: range(0, 3, 0.1),
    ...withoutControls('store', 'fetch', 'extendLoader', 'createWorker', 'onSettled', 'onError', 'onSwitch'),
  },
} satisfies Meta<typeof LODWorld>;
export default meta;

export const Orchard: StoryObj<typeof meta> = {
  render: (args) => (
    <Example sizeM={40}>
      <LODWorld {...args}>
        <ScreenLOD object={tree} instances={trees} castShadow />
      </LODWorld>
    </Example>
  ),
};
