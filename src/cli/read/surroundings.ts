import { readFileSync, statSync } from 'node:fs';
import { dirname, posix, resolve, win32 } from 'node:path';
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
    if (URL_SCHEME.test(reference))
      throw new Error('it is a URL, and none is ever fetched. Put the file beside the model');
    // An absolute path is one on the author's machine, so only its last name is used.
    const name = win32.basename(reference);
    const candidates = win32.isAbsolute(reference) ? [name] : [reference.replaceAll('\\', '/'), name];
    for (const candidate of candidates.map((path) => posix.join(folder, path))) {
      const bytes = readReference(this.inputPath, candidate);
      this.references[candidate] = bytes && hashOf(bytes);
      if (bytes) return bytes;
    }
    throw new Error('it is missing');
  }

  /** Null, with a warning, when it cannot be read and that is allowed. */
  async readImage(name: string, getBytes: () => Uint8Array): Promise<Image | null> {
    return this.optional(`texture "${name}"`, async () => {
      const bytes = getBytes();
      const hash = hashOf(bytes);
      if (!this.options.decodesImages)
        return new Image(hash, { width: 0, height: 0, data: new Uint8Array(), srgb: false });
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

/** Only a regular file: a pipe or a device might never end. */
function readReference(inputPath: string, reference: string): Uint8Array<ArrayBuffer> | null {
  const path = resolve(dirname(inputPath), reference);
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : null;
}
