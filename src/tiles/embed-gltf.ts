import { GlbWriter } from '../formats/glb';
import { readGltfFile } from '../formats/gltf/gltf-file';
import { readWord, startsWith, type ReadFile } from './tile-bytes';

/** Where the header fields of the two formats lie, in bytes. */
const LENGTH_AT = 8;
const COMPOSITE = { countAt: 12, headerBytes: 16 };
const INSTANCED = { tableLengthsAt: [12, 16, 20, 24], isEmbeddedAt: 28, headerBytes: 32 };

/** An `.i3dm` or a `.cmpt` with each glTF that it names by URL put into it. Any other tile is left as it is. */
export async function embedGltf(tile: ArrayBuffer, url: string, read: ReadFile): Promise<ArrayBuffer> {
  if (startsWith(tile, 'cmpt')) {
    const inner = await Promise.all(listInnerTiles(tile).map((each) => embedGltf(each, url, read)));
    return join(tile.slice(0, COMPOSITE.headerBytes), inner);
  }
  if (!startsWith(tile, 'i3dm') || readWord(tile, INSTANCED.isEmbeddedAt) !== 0) return tile;
  const bodyStart = INSTANCED.tableLengthsAt.reduce((sum, at) => sum + readWord(tile, at), INSTANCED.headerBytes);
  const uri = new TextDecoder().decode(tile.slice(bodyStart, readWord(tile, LENGTH_AT)));
  const gltfUrl = new URL(uri, url).href;
  const head = tile.slice(0, bodyStart);
  new DataView(head).setUint32(INSTANCED.isEmbeddedAt, 1, true);
  return join(head, [toMovableGlb(await read(gltfUrl), gltfUrl)]);
}

function listInnerTiles(composite: ArrayBuffer): ArrayBuffer[] {
  const tiles: ArrayBuffer[] = [];
  for (let at = COMPOSITE.headerBytes; tiles.length < readWord(composite, COMPOSITE.countAt);) {
    const length = readWord(composite, at + LENGTH_AT);
    if (length < COMPOSITE.headerBytes) throw new Error('a tile inside it is damaged');
    tiles.push(composite.slice(at, (at += length)));
  }
  return tiles;
}

/** Its buffers and images are found from any folder. */
function toMovableGlb(bytes: ArrayBuffer, url: string): ArrayBuffer {
  const { json, binary } = readGltfFile(bytes);
  for (const resource of [...(json.buffers ?? []), ...(json.images ?? [])])
    resource.uri &&= new URL(resource.uri, url).href;
  const writer = new GlbWriter();
  if (binary) writer.add(new Uint8Array(binary));
  return writer.finish(json).buffer as ArrayBuffer;
}

async function join(head: ArrayBuffer, body: ArrayBuffer[]): Promise<ArrayBuffer> {
  const tile = await new Blob([head, ...body]).arrayBuffer();
  new DataView(tile).setUint32(LENGTH_AT, tile.byteLength, true);
  return tile;
}
