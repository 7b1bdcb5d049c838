import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer';
import { BufferAttribute, BufferGeometry } from 'three';

await MeshoptSimplifier.ready;

export interface Level {
  geometry: BufferGeometry;
  /** As meshoptimizer reports it, in the geometry's units. */
  error: number;
}

/** How much each attribute counts towards the error. With none, only the shape does. */
export type Weights = Record<string, number>;

const MOST_LEVELS = 8;
/** Enough to keep a road from bleeding into a lawn, and little enough that levels come in early. */
const SOME_APPEARANCE: Weights = { normal: 0.05, color: 0.1, uv: 1 };
const APPEARANCE: Weights = { normal: 0.5, color: 1, uv: 1 };
const FLAGS: SimplifierFlags[] = ['Permissive', 'Prune', 'ErrorClamped'];

/**
 * Up to eight levels, the source first, each with half the triangles of the one before. Each is made from the source,
 * so that its error is from the source too.
 */
export function buildLevels(source: BufferGeometry, weights = SOME_APPEARANCE): Level[] {
  const levels = [{ geometry: source, error: 0 }];
  while (levels.length < MOST_LEVELS) {
    const finer = levels.at(-1)!;
    const { geometry, error } = simplify(source, 0.5 ** levels.length, weights);
    if (geometry.index!.count === 0 || geometry.index!.count > 0.9 * finer.geometry.index!.count) break;
    levels.push({ geometry, error: Math.max(finer.error, error) });
  }
  return levels;
}

export function simplifyToShare(source: BufferGeometry, share: number): BufferGeometry {
  return share < 1 ? simplify(source, share, APPEARANCE).geometry : source;
}

/** Takes indexed geometry with float positions. The result shares its vertices. */
function simplify(source: BufferGeometry, share: number, attributeWeights: Weights): Level {
  const positions = source.attributes.position.array as Float32Array;
  const { values, weights } = packAttributes(source, attributeWeights);
  const indices = Uint32Array.from(source.index!.array);
  const targetCount = 3 * Math.ceil((share * indices.length) / 3);
  // prettier-ignore
  const [kept, relativeError] = MeshoptSimplifier.simplifyWithAttributes(
    indices, positions, 3, values, weights.length, weights, null, targetCount, 1, FLAGS,
  );

  const geometry = new BufferGeometry().setIndex(new BufferAttribute(kept, 1));
  geometry.attributes = { ...source.attributes };
  geometry.boundingSphere = source.boundingSphere;
  return { geometry, error: relativeError * MeshoptSimplifier.getScale(positions, 3) };
}

function packAttributes(
  { attributes }: BufferGeometry,
  attributeWeights: Weights,
): { values: Float32Array; weights: number[] } {
  const columns = Object.entries(attributeWeights).flatMap(([name, weight]) =>
    Array.from({ length: attributes[name]?.itemSize ?? 0 }, (_, component) => ({
      from: attributes[name],
      component,
      weight,
    })),
  );
  const { count } = attributes.position;
  const values = new Float32Array(count * columns.length);
  columns.forEach(({ from, component }, column) => {
    for (let vertex = 0; vertex < count; vertex++) {
      values[vertex * columns.length + column] = from.getComponent(vertex, component);
    }
  });
  return { values, weights: columns.map(({ weight }) => weight) };
}
