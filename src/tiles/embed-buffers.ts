import { readWord, startsWith, type ReadFile } from './tile-bytes';

/** `bufferView` is the name in the 1.0 extension. */
type Availability = { bitstream?: number; bufferView?: number } | undefined;

interface SubtreeJson {
  buffers?: { uri?: string; byteLength: number }[];
  bufferViews?: { buffer: number; byteOffset?: number; byteLength: number }[];
  tileAvailability: Availability;
  contentAvailability: Availability | Availability[];
  childSubtreeAvailability: Availability;
}

/** Where the header's fields lie, in bytes. */
const JSON_LENGTH_AT = 8;
const BINARY_LENGTH_AT = 16;
const HEADER_BYTES = 24;

/** A `.subtree` with the external buffers that say which tiles exist put into it. Any other file is left as it is. */
export async function embedBuffers(file: ArrayBuffer, url: string, read: ReadFile): Promise<ArrayBuffer> {
  if (!startsWith(file, 'subt')) return file;
  const binaryStart = HEADER_BYTES + readWord(file, JSON_LENGTH_AT);
  const json = JSON.parse(new TextDecoder().decode(file.slice(HEADER_BYTES, binaryStart))) as SubtreeJson;
  const { buffers = [], bufferViews = [] } = json;
  const used = [json.tileAvailability, json.contentAvailability, json.childSubtreeAvailability]
    .flat()
    .flatMap((availability) => bufferViews[availability?.bitstream ?? availability?.bufferView ?? -1]?.buffer ?? []);

  let binary = new Blob([file.slice(binaryStart)]);
  for (const number of new Set(used)) {
    const { uri } = buffers[number];
    if (!uri) continue;
    for (const view of bufferViews) if (view.buffer === number) view.byteOffset = (view.byteOffset ?? 0) + binary.size;
    binary = new Blob([binary, await read(new URL(uri, url).href)]);
    // A buffer without a URI stands for the whole binary chunk.
    buffers[number] = { byteLength: binary.size };
  }

  const text = new Blob([JSON.stringify(json)]);
  const header = new DataView(file.slice(0, HEADER_BYTES));
  header.setUint32(JSON_LENGTH_AT, text.size, true);
  header.setUint32(BINARY_LENGTH_AT, binary.size, true);
  return new Blob([header, text, binary]).arrayBuffer();
}
