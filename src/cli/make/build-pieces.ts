import { countTriangles, joinPrimitives, LOCKED_DEPTH, type JoinedMesh } from '../../levels/mesh/joined-mesh';
import { splitMesh } from '../../levels/mesh/split';
import { sumTriangles, type Primitive } from '../../levels/source-model';
import { createPool } from '../threads';
import type { BuiltRegion } from '../write/built-region';
import { buildRegion, type RegionOrder } from './build-region';

/** In tiles' worth of triangles. A larger model is cut into pieces, which are built as files that touch are. */
const MOST_PIECE_TILES = 10;
/** A smaller model is done before another thread has started. */
const LEAST_CUT_TRIANGLES = 20_000;

/** What one thread builds. */
interface Share {
  pieces: JoinedMesh[];
  order: RegionOrder;
}

/** One region, or for a large model several, built on up to `threads` threads. The bytes are the same for any number. */
export async function buildPieces(
  primitives: Primitive[],
  order: RegionOrder,
  threads: number,
): Promise<BuiltRegion[]> {
  const mostTriangles = Math.max(MOST_PIECE_TILES * order.settings.tileTriangles, LEAST_CUT_TRIANGLES);
  const triangles = sumTriangles(primitives);
  if (triangles <= mostTriangles) return [await buildRegion(joinPrimitives(primitives), order)];

  const helperCount = Math.min(threads, Math.ceil(triangles / mostTriangles)) - 1;
  const helpers =
    helperCount > 0 ? createPool<Share, BuiltRegion[]>('make/build-pieces', helperCount, helperCount) : null;
  const cut = (mesh: JoinedMesh): JoinedMesh[] =>
    countTriangles(mesh) <= mostTriangles ? [mesh] : splitMesh(mesh, LOCKED_DEPTH, mostTriangles).flatMap(cut);
  // The primitives are let go of, as memory is what limits a file's size.
  const pieces = cut(joinPrimitives(primitives.splice(0)));
  if (!helpers) return buildShare({ pieces, order });

  for (const texture of order.palette.appearance.textures) texture.data = shareBytes(texture.data);
  const built = Array.from({ length: helperCount + 1 }, (_, thread) => {
    const share = { pieces: pieces.splice(0, Math.floor(pieces.length / (helperCount + 1 - thread))), order };
    const transferList = share.pieces.flatMap(({ vertices, indices }) => [vertices.buffer, indices.buffer]);
    return thread < helperCount ? helpers.run(share, { transferList } as object) : buildShare(share);
  });
  return (await Promise.all(built).finally(() => helpers.destroy())).flat();
}

export default async function buildShare({ pieces, order }: Share): Promise<BuiltRegion[]> {
  const regions: BuiltRegion[] = [];
  while (pieces.length > 0) regions.push(await buildRegion(pieces.shift()!, order));
  return regions;
}

function shareBytes(bytes: Uint8Array): Uint8Array {
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}
