import {
  Accessor,
  GLB_BUFFER,
  Logger,
  NodeIO,
  type Document,
  type GLTF,
  type JSONDocument,
} from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { unescape as unescapeUri } from 'node:querystring';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { isGlb, openGlb } from '../../levels/tileset/glb';
import { describeError } from '../errors';
import type { Image } from './image';
import { readMaterials, type Material } from './material';
import type { Surroundings } from './surroundings';

/** Parses a glTF or GLB file. `materials` are in the order of the document's. */
export async function readDocument(
  file: Uint8Array,
  surroundings: Surroundings,
): Promise<{ document: Document; materials: Material[] }> {
  const glb = isGlb(file) ? openGlb<GLTF.IGLTF>(file) : null;
  const json = glb?.json ?? parseJson(file);
  if (json?.asset?.version !== '2.0') throw new Error('it is not a glTF 2.0 file');
  const load = (uri: string): Uint8Array =>
    uri.startsWith('data:')
      ? Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64')
      : surroundings.read(unescapeUri(uri));

  const resources: Record<string, Uint8Array> = {};
  const buffers = (json.buffers ?? []).map((buffer, index) => {
    // One with neither a URI nor a chunk is where meshopt decodes to.
    if (!buffer.uri && (index > 0 || !glb)) return null;
    try {
      const bytes = buffer.uri ? load(buffer.uri) : glb!.slice({});
      if (bytes.length < buffer.byteLength)
        throw new Error(`it is cut off after ${bytes.length} of ${buffer.byteLength} bytes`);
      if (buffer.uri) buffer.uri = `buffer-${index}`;
      return (resources[buffer.uri ?? GLB_BUFFER] = bytes);
    } catch (cause) {
      throw new Error(`buffer ${nameResource(buffer.uri, index)} cannot be read: ${describeError(cause)}`, { cause });
    }
  });
  checkAccessors(json);

  const used = new Set<number>();
  readMaterials(json, (index) => (used.add(index), null));
  const images = new Map<number, Image | null>();
  for (const index of used) {
    const { uri, bufferView = -1 } = json.images?.[index] ?? {};
    const getBytes = (): Uint8Array => {
      if (uri) return load(uri);
      const { buffer, byteOffset = 0, byteLength } = json.bufferViews![bufferView];
      return buffers[buffer]!.subarray(byteOffset, byteOffset + byteLength);
    };
    images.set(index, await surroundings.readImage(nameResource(uri, index), getBytes));
  }

  // The look is read above, so the library is left the geometry and the nodes.
  const geometry = { ...json, materials: json.materials?.map(() => ({})), textures: [], images: [], animations: [] };
  if (json.animations?.length) surroundings.warnings.add('animations are left out, and the model is in its rest pose');
  if (json.extensionsUsed?.includes('KHR_lights_punctual')) surroundings.warnings.add('lights are left out');
  const document = await (await createIO(json)).readJSON({ json: geometry, resources } as JSONDocument);
  return { document, materials: readMaterials(json, (index) => images.get(index)!) };
}

async function createIO({ extensionsUsed }: GLTF.IGLTF): Promise<NodeIO> {
  await MeshoptDecoder.ready;
  const hasDraco = extensionsUsed?.includes('KHR_draco_mesh_compression');
  const draco = hasDraco && (await (await import('draco3dgltf')).default.createDecoderModule());
  return new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'meshopt.decoder': MeshoptDecoder, 'draco3d.decoder': draco });
}

function parseJson(file: Uint8Array): GLTF.IGLTF {
  try {
    return JSON.parse(new TextDecoder().decode(file)) as GLTF.IGLTF;
  } catch (cause) {
    throw new Error(`it is cut off, or neither glTF nor GLB (${describeError(cause)})`, { cause });
  }
}

/** The library would read past the end of a buffer view, or allocate whatever a count asks for. */
function checkAccessors({ accessors = [], bufferViews = [] }: GLTF.IGLTF): void {
  accessors.forEach(({ bufferView, byteOffset = 0, count, type, componentType }, index) => {
    if (bufferView === undefined) return;
    const itemBytes = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const { byteLength = 0, byteStride = itemBytes } = bufferViews[bufferView] ?? {};
    if (byteOffset + (count - 1) * byteStride + itemBytes <= byteLength) return;
    throw new Error(
      `accessor ${index} has ${count} items, which its buffer view does not hold. Export the model again`,
    );
  });
}

function nameResource(uri: string | undefined, index: number): string {
  return uri && !uri.startsWith('data:') ? uri : `#${index}`;
}
