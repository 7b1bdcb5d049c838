import { Outlines } from '@react-three/drei';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODPart, LODWorld, ScreenLOD } from 'r3f-lod';
import { TANK } from '../support/turned';
import { Example, withoutControls } from './Example';

const NAMES = ['west', 'middle', 'east'];

const meta = {
  title: 'Components/LODPart',
  component: LODPart,
  tags: ['autodocs'],
  args: { id: 'middle' },
  argTypes: { id: { control: 'inline-radio', options: NAMES }, ...withoutControls('instanceId', 'ref', 'children') },
} satisfies Meta<typeof LODPart>;
export default meta;

export const Outline: StoryObj<typeof meta> = {
  render: (args) => (
    <Example sizeM={7}>
      <LODWorld>
        <ScreenLOD castShadow>
          {NAMES.map((name, at) => (
            <mesh key={name} name={name} position-x={5.5 * (at - 1)}>
              <latheGeometry args={[TANK.profile, 64]} />
              <meshStandardMaterial color="#62b5ff" />
            </mesh>
          ))}
          <LODPart {...args}>
            <Outlines color="#ff7a1a" thickness={6} />
          </LODPart>
        </ScreenLOD>
      </LODWorld>
    </Example>
  ),
};
