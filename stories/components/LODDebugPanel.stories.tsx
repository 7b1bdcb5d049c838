import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import { gridOf } from '../support/turned';
import { building, Example, withoutControls } from './Example';

const buildings = gridOf(6, 60);

const meta = {
  title: 'Components/LODDebugPanel',
  component: LODDebugPanel,
  tags: ['autodocs'],
  args: { defaultOpen: true, defaultSections: ['views', 'object'], defaultViews: { colorBy: 'kind' }, toggleKey: 'l' },
  argTypes: {
    defaultSections: { control: 'inline-check', options: ['figures', 'settings', 'views', 'object', 'switches'] },
    ...withoutControls('store'),
  },
} satisfies Meta<typeof LODDebugPanel>;
export default meta;

export const InsideTheWorld: StoryObj<typeof meta> = {
  render: (args) => (
    <Example sizeM={110}>
      <LODWorld>
        <ScreenLOD object={building} instances={buildings} castShadow />
        <LODDebugPanel key={JSON.stringify(args)} {...args} />
      </LODWorld>
    </Example>
  ),
};
