import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../hash';

export const INDEX_NAME = 'tileset.json';
export const TILES_FOLDER = 'tiles';
export const WORK_FOLDER = '.r3f-lod';

/** An output folder. Every file appears whole or not at all, so a kill or a second writer harms nothing. */
export class Store {
  readonly tilesFolder: string;
  readonly workFolder: string;

  constructor(readonly folder: string) {
    this.tilesFolder = join(folder, TILES_FOLDER);
    this.workFolder = join(folder, WORK_FOLDER);
  }

  /** Writes a file into `tiles/`, and returns its name, which is the hash of its bytes. */
  put(content: Uint8Array | string, extension: string): string {
    const name = `${hashOf(content)}.${extension}`;
    this.replace(join(this.tilesFolder, name), content);
    return name;
  }

  get(name: string): Uint8Array {
    return readFileSync(join(this.tilesFolder, name));
  }

  has(name: string): boolean {
    return existsSync(join(this.tilesFolder, name));
  }

  replace(path: string, content: Uint8Array | string): void {
    for (const folder of [this.tilesFolder, this.workFolder]) mkdirSync(folder, { recursive: true });
    const draft = join(this.workFolder, `${randomUUID()}.draft`);
    writeFileSync(draft, content);
    renameSync(draft, path);
  }
}
