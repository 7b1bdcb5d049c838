import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { hashOf } from '../hash';

export const INDEX_NAME = 'tileset.json';
export const TILES_FOLDER = 'tiles';
export const WORK_FOLDER = '.r3f-lod';
/** A hash and an extension. */
export const STORED_NAME = /^[\da-f]{24}\.\w+$/;

/**
 * An output folder. Every file appears whole or not at all, so a kill harms nothing. Jobs write into
 * the work folder, and only what the index comes to name is moved to `tiles/`.
 */
export class Store {
  readonly tilesFolder: string;
  readonly workFolder: string;

  constructor(readonly folder: string) {
    this.tilesFolder = join(folder, TILES_FOLDER);
    this.workFolder = join(folder, WORK_FOLDER);
  }

  /** Writes a file, and returns its name, which is the hash of its bytes. */
  put(content: Uint8Array | string, extension: string): string {
    const name = `${hashOf(content)}.${extension}`;
    this.replace(join(this.workFolder, name), content);
    return name;
  }

  get(name: string): Uint8Array {
    return readFileSync(this.pathOf(name));
  }

  /** True when the file is there, with the bytes that it is named for. */
  has(name: string): boolean {
    return existsSync(this.pathOf(name)) && hashOf(this.get(name)) === parse(name).name;
  }

  /** x, y, z triples that one job leaves for another. */
  putPoints({ buffer, byteOffset, byteLength }: Float64Array): string {
    return this.put(new Uint8Array(buffer, byteOffset, byteLength), 'points');
  }

  getPoints(name: string | undefined): Float64Array {
    return new Float64Array(new Uint8Array(name ? this.get(name) : []).buffer);
  }

  /** Moves a file to `tiles/`. */
  publish(name: string): void {
    renameSync(this.pathOf(name), join(this.tilesFolder, name));
  }

  pathOf(name: string): string {
    const path = join(this.workFolder, name);
    return existsSync(path) ? path : join(this.tilesFolder, name);
  }

  replace(path: string, content: Uint8Array | string): void {
    for (const folder of [this.tilesFolder, this.workFolder]) mkdirSync(folder, { recursive: true });
    const draft = join(this.workFolder, `${randomUUID()}.draft`);
    writeFileSync(draft, content);
    renameSync(draft, path);
  }
}
