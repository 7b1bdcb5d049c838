/** Downloads a file by its absolute URL. */
export type ReadFile = (url: string) => Promise<ArrayBuffer>;

export function startsWith(file: ArrayBuffer, magic: string): boolean {
  return new TextDecoder().decode(file.slice(0, magic.length)) === magic;
}

export function readWord(file: ArrayBuffer, at: number): number {
  return new DataView(file).getUint32(at, true);
}
