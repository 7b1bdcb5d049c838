import type { Meta, StoryObj } from '@storybook/react-vite';
import { DitherFade, LODWorld, ScreenLOD } from 'r3f-lod';
import { Example, range, tree } from './Example';

const meta = {
  title: 'Components/DitherFade',
  component: DitherFade,
  tags: ['autodocs'],
  args: { visible: true, duration: 1, appear: true },
  argTypes: { duration: range(0, 5, 0.1) },
} satisfies Meta<typeof DitherFade>;
export default meta;

/** Switch `visible` off to see what is under the dome. */
export const Dome: StoryObj<typeof meta> = {
  render: (args) => (
    <Example sizeM={12}>
      <LODWorld>
        <ScreenLOD object={tree} castShadow />
        <DitherFade {...args}>
          <mesh castShadow>
            <icosahedronGeometry args={[10.5, 3]} />
            <meshStandardMaterial color="#62b5ff" flatShading />
          </mesh>
        </DitherFade>
      </LODWorld>
    </Example>
  ),
};
