import type { GLTF } from '@gltf-transform/core';
import type { GltfJson } from './gltf-file';
import { listCoarserLevels } from './msft-lod';

/** Loaders and scene graphs recurse. The longest chains of bones have a few hundred. */
const MOST_DEPTH = 500;
/** Of all meshes, each counted once. */
const MOST_TRIANGLES = 50_000_000;
const MOST_DECODED_BYTES = 2e9;

const ITEM_SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
const COMPONENT_BYTES: Record<number, number | undefined> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const [TRIANGLES, TRIANGLE_FAN] = [4, 6];

type ListName = 'accessors' | 'buffers' | 'bufferViews' | 'materials' | 'meshes' | 'nodes' | 'scenes' | 'skins';

class GltfFault extends Error {}

/**
 * Throws for a file that a loader would misread, or that would fill the memory, from its JSON alone. `mostCopies` limits
 * the meshes that its nodes and instances draw. Errors read on from the file's name.
 */
export function checkGltf(json: GltfJson, mostCopies: number): void {
  try {
    checkScenes(json);
    checkAccessors(json, [...checkMeshes(json), ...checkNodes(json, mostCopies)]);
  } catch (cause) {
    throw cause instanceof GltfFault ? cause : damaged(`a field has the wrong type: ${(cause as Error).message}`);
  }
}

export function countMeshTriangles({ accessors }: GltfJson, { primitives }: GLTF.IMesh): number {
  return primitives.reduce((sum, { indices, attributes, mode = TRIANGLES }) => {
    const corners = accessors?.[indices ?? attributes.POSITION]?.count ?? 0;
    return sum + (mode < TRIANGLES ? 0 : mode === TRIANGLES ? Math.floor(corners / 3) : Math.max(0, corners - 2));
  }, 0);
}

export function checkLimit(count: number, limit: number, things: string): void {
  const [has, most] = [count, limit].map((number) => Math.ceil(number).toLocaleString('en'));
  if (count > limit) throw new GltfFault(`has ${has} ${things}, and the limit is ${most}. Split it into files.`);
}

function damaged(fault: string): Error {
  return new GltfFault(`is damaged: ${fault}. Export it again.`);
}

function find<Name extends ListName>(
  json: GltfJson,
  list: Name,
  index: number,
  user: string,
): NonNullable<GltfJson[Name]>[number] {
  const entry = Number.isInteger(index) ? json[list]?.[index] : undefined;
  if (!entry) throw damaged(`${user} refers to ${list}[${index}], which does not exist`);
  return entry;
}

/** The nodes must make trees. */
function checkScenes(json: GltfJson): void {
  const { scene, scenes = [], nodes = [] } = json;
  if (scenes.length === 0) throw new GltfFault('has no scene. Export it again.');
  find(json, 'scenes', scene ?? 0, 'the default scene');
  scenes.forEach(({ nodes = [] }, at) => nodes.forEach((node) => find(json, 'nodes', node, `scene ${at}`)));

  const hasParent = new Set<number>();
  const below = nodes.map((node, at) => {
    for (const child of node.children ?? []) {
      find(json, 'nodes', child, `node ${at}`);
      if (hasParent.has(child)) throw damaged(`node ${child} has two parents`);
      hasParent.add(child);
    }
    const levels = listCoarserLevels(node);
    for (const level of levels) find(json, 'nodes', level, `MSFT_lod of node ${at}`);
    return [...(node.children ?? []), ...levels];
  });
  // A node is reached a step after the last that holds it, and so in a loop never.
  const holders = new Uint32Array(nodes.length);
  for (const node of below.flat()) holders[node]++;
  let reached = [...nodes.keys()].filter((node) => holders[node] === 0);
  for (let depth = 1; reached.length > 0; depth++) {
    if (depth > MOST_DEPTH) throw damaged(`its nodes are nested more than ${MOST_DEPTH} deep`);
    reached = reached.flatMap((node) => below[node]).filter((node) => --holders[node] === 0);
  }
  if (holders.some(Boolean)) throw damaged('its nodes hold themselves');
}

/** Returns the accessors that they use. */
function checkMeshes(json: GltfJson): number[] {
  const { meshes = [] } = json;
  const used = meshes.flatMap(({ primitives }, at) =>
    primitives.flatMap(({ attributes, indices, material, targets = [], mode = TRIANGLES }) => {
      const user = `mesh ${at}`;
      if (material !== undefined) find(json, 'materials', material, user);
      if (!(Number.isInteger(mode) && mode >= 0 && mode <= TRIANGLE_FAN)) throw damaged(`${user} has the mode ${mode}`);
      const ofVertices = [attributes, ...targets].flatMap((each) => Object.values(each));
      const counts = ofVertices.map((accessor) => find(json, 'accessors', accessor, user).count);
      const positions = json.accessors?.[attributes.POSITION];
      if (positions && positions.type !== 'VEC3') throw damaged(`the positions of ${user} are not VEC3`);
      if (positions && Math.min(...counts) < positions.count)
        throw damaged(`an attribute of ${user} has fewer than the ${positions.count} items of its positions`);
      if (indices === undefined) return ofVertices;
      if (find(json, 'accessors', indices, user).type !== 'SCALAR')
        throw damaged(`the indices of ${user} are not SCALAR`);
      return [...ofVertices, indices];
    }),
  );
  const triangles = meshes.reduce((sum, mesh) => sum + countMeshTriangles(json, mesh), 0);
  checkLimit(triangles, MOST_TRIANGLES, 'triangles');
  return used;
}

/** Returns the accessors that they use. */
function checkNodes(json: GltfJson, mostCopies: number): number[] {
  let copies = 0;
  const used = (json.nodes ?? []).flatMap(({ mesh, skin, extensions }, at) => {
    const user = `node ${at}`;
    const { attributes = {} } = (extensions?.EXT_mesh_gpu_instancing ?? {}) as { attributes?: Record<string, number> };
    const accessors = Object.values(attributes);
    const counts = accessors.map((accessor) => find(json, 'accessors', accessor, user).count);
    if (new Set(counts).size > 1) throw damaged(`the instance attributes of ${user} differ in length`);
    if (mesh !== undefined) copies += find(json, 'meshes', mesh, user).primitives.length - 1 + (counts[0] ?? 1);
    if (skin === undefined) return accessors;
    const { joints, inverseBindMatrices } = find(json, 'skins', skin, user);
    for (const joint of joints) find(json, 'nodes', joint, `skin ${skin}`);
    return accessors.concat(inverseBindMatrices ?? []);
  });
  checkLimit(copies, mostCopies, 'copies of meshes');
  return used;
}

/** A loader would read past the end of a buffer view, and allocate whatever a count asks for. */
function checkAccessors(json: GltfJson, used: number[]): void {
  const views = new Set<GLTF.IBufferView>();
  let decodedBytes = 0;
  for (const index of new Set(used)) {
    const user = `accessor ${index}`;
    const { bufferView, byteOffset = 0, count, type, componentType, sparse } = find(json, 'accessors', index, 'a skin');
    const itemBytes = ITEM_SIZES[type] * COMPONENT_BYTES[componentType]!;
    if (!(itemBytes > 0)) throw damaged(`${user} has the unknown type ${type} of ${componentType}`);
    if (!(Number.isInteger(count) && count >= 0)) throw damaged(`${user} has ${count} items`);
    if (bufferView === undefined || sparse) decodedBytes += count * itemBytes;
    if (bufferView === undefined) continue;
    const view = find(json, 'bufferViews', bufferView, user);
    if (!(byteOffset >= 0 && byteOffset + (count - 1) * (view.byteStride || itemBytes) + itemBytes <= view.byteLength))
      throw damaged(`${user} has ${count} items, which its buffer view does not hold`);
    views.add(view);
  }
  for (const { buffer, byteOffset = 0, byteLength, extensions } of views) {
    if (byteOffset + byteLength > find(json, 'buffers', buffer, 'a buffer view').byteLength)
      throw damaged(`a buffer view ends beyond buffer ${buffer}`);
    const packed = Object.values(extensions ?? {}) as { count?: number; byteStride?: number }[];
    decodedBytes += Math.max(byteLength, ...packed.map(({ count = 0, byteStride = 0 }) => count * byteStride));
  }
  checkLimit(decodedBytes / 1e6, MOST_DECODED_BYTES / 1e6, 'MB of decoded vertices');
}
