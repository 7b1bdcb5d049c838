import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright';

const QUIET_FLAGS = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** WebGL2 in software, which draws the same picture on every machine. */
export const SOFTWARE_FLAGS = [...QUIET_FLAGS, '--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
export const SOFTWARE_WEBGPU_FLAGS = [
  ...SOFTWARE_FLAGS,
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];
/** Headless Chromium leaves the GPU alone unless it is asked. */
export const HARDWARE_FLAGS = [...QUIET_FLAGS, '--enable-gpu', '--ignore-gpu-blocklist', '--enable-unsafe-webgpu'];

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/** The path of Chrome, Chromium or Edge. Installs Chromium when the machine has none of them. */
export function ensureChromium(): string {
  const path = findChromium() ?? installChromium();
  if (!path) throw new Error('Chromium could not be installed. Install Chrome, Chromium or Edge, or set CHROME_PATH.');
  return path;
}

function findChromium(): string | undefined {
  const { CHROME_PATH, PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  const windowsFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA];
  return [
    CHROME_PATH,
    ...COMMANDS.flatMap((command) => PATH.split(delimiter).map((folder) => join(folder, command))),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...WINDOWS_PROGRAMS.flatMap((program) => windowsFolders.map((folder) => folder && join(folder, program))),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

function installChromium(): string | undefined {
  const isAptRoot = process.getuid?.() === 0 && existsSync('/usr/bin/apt-get');
  // Ubuntu's apt has Chromium only as a snap, so there Playwright's build is taken, with its libraries from apt.
  const command = isAptRoot
    ? 'apt-get update && (apt-get install -y --no-install-recommends chromium && command -v chromium || npx playwright install --with-deps --no-shell chromium)'
    : 'npx playwright install --no-shell chromium';
  console.log(`No Chrome, Chromium or Edge was found. Running: ${command}`);
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  return findChromium();
}
