import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, posix, win32 } from 'node:path';
import { describeError } from '../errors';
import { hashOf } from '../hash';
import type { Settings } from '../settings';
import { Image } from './image';

/** Two letters at least, since one is a Windows drive. */
const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** The hash of each file that was looked for, by its path from the input's folder; null when it is not there. */
export type References = Record<string, string | null>;

/** The files round an input: it reads those that the input refers to, and remembers which they were. */
export class Surroundings {
  readonly references: References = {};
  readonly warnings = new Set<string>();
  private readonly images = new Map<string, Image>();

  constructor(
    private readonly inputPath: string,
    readonly settings: Settings,
    private readonly options = { decodesImages: true },
  ) {}

  /** `folder` is that of the file that refers to it, from the input's. */
  read(reference: string, folder = '.'): Uint8Array<ArrayBuffer> {
    reference = reference.replace(/^file:\/*/i, '/');
    if (isUrl(reference)) throw new Error('it is a URL, and none is ever fetched. Put the file beside the model');
    // A path is often one on the author's machine, of which only the end still holds.
    const steps = reference.split(/[\\/]+/);
    const tails = steps.map((_, first) => steps.slice(first).join('/')).slice(Number(win32.isAbsolute(reference)));
    for (const candidate of new Set([folder, '.'].flatMap((base) => tails.map((tail) => posix.join(base, tail))))) {
      const bytes = readReference(this.inputPath, candidate);
      this.references[candidate] = bytes && hashOf(bytes);
      if (bytes) return bytes;
    }
    throw new Error('it is missing');
  }

  /** Null, with a warning, when it cannot be read and that is allowed. */
  async readImage(name: string, getBytes: () => Uint8Array | Promise<Uint8Array>): Promise<Image | null> {
    return this.optional(`texture "${name}"`, async () => {
      const bytes = await getBytes();
      const hash = hashOf(bytes);
      if (!this.options.decodesImages)
        return new Image(hash, { width: 1, height: 1, data: new Uint8Array(4), srgb: false });
      return this.images.get(hash) ?? this.images.set(hash, await Image.decode(bytes)).get(hash)!;
    });
  }

  async optional<Result>(what: string, read: () => Result | Promise<Result>): Promise<Result | null> {
    try {
      return await read();
    } catch (cause) {
      const problem = `${what} cannot be read: ${describeError(cause)}`;
      if (!this.settings.allowMissingTextures) {
        throw new Error(`${problem}. With --allow-missing-textures it is left out`, { cause });
      }
      this.warnings.add(problem);
      return null;
    }
  }
}

export function areUnchanged(inputPath: string, references: References): boolean {
  return Object.entries(references).every(([path, hash]) => {
    const bytes = readReference(inputPath, path);
    return (bytes && hashOf(bytes)) === hash;
  });
}

export function isUrl(reference: string): boolean {
  return URL_SCHEME.test(reference);
}

/** Only a regular file: a pipe or a device might never end. */
function readReference(inputPath: string, reference: string): Uint8Array<ArrayBuffer> | null {
  const path = reference.split('/').reduce(findEntry, dirname(inputPath));
  return existsSync(path) && statSync(path).isFile() ? readFileSync(path) : null;
}

/** On the author's machine, letter case and the form of accents may not have mattered. */
function findEntry(folder: string, name: string): string {
  const path = join(folder, name);
  if (existsSync(path) || !existsSync(folder) || !statSync(folder).isDirectory()) return path;
  const fold = (text: string): string => text.normalize().toLowerCase();
  return join(
    folder,
    readdirSync(folder)
      .sort()
      .find((entry) => fold(entry) === fold(name)) ?? name,
  );
}
