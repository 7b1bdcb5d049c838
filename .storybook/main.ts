import type { StorybookConfig } from '@storybook/react-vite';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mergeConfig } from 'vite';
import { projectRoot, sourceConfig } from '../scripts/source-config.ts';

/** The streaming story's tileset, which is written on first use. */
function ensureTown(): string {
  const folder = `${projectRoot}.cache/story-town`;
  const command = ['--import', 'tsx', 'stories/streaming/write-site.ts', folder];
  if (!existsSync(`${folder}/tileset.json`)) execFileSync(process.execPath, command, { cwd: projectRoot });
  return folder;
}

const config: StorybookConfig = {
  framework: '@storybook/react-vite',
  stories: ['../stories/**/*.stories.tsx'],
  staticDirs: [{ from: ensureTown(), to: '/town' }],
  addons: ['@storybook/addon-docs'],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  features: { sidebarOnboardingChecklist: false, actions: false, interactions: false, backgrounds: false },
  // The other reader of props does not follow `extends` into other files.
  typescript: {
    reactDocgen: 'react-docgen-typescript',
    reactDocgenTypescriptOptions: {
      include: ['src/react/*.tsx', 'src/debug/LODDebugPanel.tsx'],
      shouldExtractLiteralValuesFromEnum: true,
      shouldRemoveUndefinedFromOptional: true,
      propFilter: ({ description, declarations = [] }) =>
        description !== '' && declarations.some(({ fileName }) => !fileName.includes('node_modules')),
    },
  },
  viteFinal: (base) => mergeConfig(base, sourceConfig()),
};

export default config;
