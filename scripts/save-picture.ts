import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from './source-config.ts';

/** Writes a PNG data URL to `.cache/<name>.png` and returns that path. */
export function savePicture(name: string, dataUrl: string): string {
  const path = join(projectRoot, '.cache', `${name.replace(/\.png$/, '')}.png`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64');
  return path;
}
