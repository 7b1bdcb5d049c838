import type { Preview } from '@storybook/react-vite';

const preview: Preview = {
  parameters: {
    layout: 'fullscreen',
    // Storybook opens on the first story.
    options: { storySort: { order: ['Scenes', ['Park']] } },
  },
};

export default preview;
