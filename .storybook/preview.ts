import type { Preview } from '@storybook/react-vite';

const preview: Preview = {
  parameters: {
    layout: 'fullscreen',
    // The source as it is written: what React holds at run time would spell out whole models.
    docs: { source: { type: 'code' } },
    // Storybook opens on the first story.
    options: {
      storySort: {
        order: [
          'Scenes',
          ['Park'],
          'Lessons',
          ['Pixel error', 'Hysteresis', 'Fade', 'Kinds of level'],
          'Tools',
          'Components',
          ['LODWorld', 'ScreenLOD', 'LODPart', 'DitherFade', 'Imposter'],
        ],
      },
    },
  },
};

export default preview;
