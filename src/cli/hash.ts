import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** 96 bits, so that no two of a billion files meet by chance. */
const HEX_DIGITS = 24;

export function hashOf(content: NodeJS.TypedArray | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, HEX_DIGITS);
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex').slice(0, HEX_DIGITS);
}
