/** A failure that one file caused. Its message is one line, with the file and the cause. */
export class FileError extends Error {
  constructor(path: string, cause: unknown) {
    super(`${path}: ${describeError(cause)}`, { cause });
  }
}

export function describeError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if ((error as NodeJS.ErrnoException | null)?.code === 'ENOENT') return 'no such file or folder';
  return toPrintable(message);
}

/** Names come from models, and must not steer a terminal. */
export function toPrintable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').trim();
}
