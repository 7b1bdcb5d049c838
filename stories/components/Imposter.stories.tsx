import type { Meta, StoryObj } from '@storybook/react-vite';
import { Imposter, LODWorld } from 'r3f-lod';
import { gridOf } from '../support/turned';
import { Example, MODEL_PROPS, tree, withoutControls } from './Example';

const trees = gridOf(3, 11);

const meta = {
  title: 'Components/Imposter',
  component: Imposter,
  tags: ['autodocs'],
  args: { views: 8, resolution: 128 },
  argTypes: {
    views: { control: 'inline-radio', options: [4, 8, 12] },
    resolution: { control: 'inline-radio', options: [16, 32, 64, 128] },
    color: { control: 'color' },
    ...withoutControls(...MODEL_PROPS, 'map', 'emissive', 'opacity'),
  },
} satisfies Meta<typeof Imposter>;
export default meta;

/** Each tree is two triangles. */
export const Trees: StoryObj<typeof meta> = {
  render: (args) => (
    <Example sizeM={20}>
      <LODWorld>
        <Imposter object={tree} instances={trees} castShadow {...args} />
      </LODWorld>
    </Example>
  ),
};
