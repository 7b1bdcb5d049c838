import type { GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { GltfJson } from './gltf-file';

/** A table of `EXT_structural_metadata`, with a row for each feature. */
export interface PropertyTable {
  name: string;
  rowOf(featureId: number): Record<string, unknown>;
}

interface Metadata {
  schema?: {
    classes?: Record<string, { properties?: Record<string, Property> }>;
    enums?: Record<string, { valueType?: NumberType; values: { name: string; value: number }[] }>;
  };
  propertyTables: { name?: string; class: string; properties?: Record<string, Column> }[];
}

interface Scaling {
  offset?: unknown;
  scale?: unknown;
}

interface Property extends Scaling {
  type: string;
  componentType?: NumberType;
  enumType?: string;
  array?: boolean;
  normalized?: boolean;
  noData?: unknown;
  default?: unknown;
}

interface Column extends Scaling {
  values: number;
  stringOffsets?: number;
  stringOffsetType?: NumberType;
}

const NUMBER_ARRAYS = {
  INT8: Int8Array,
  UINT8: Uint8Array,
  INT16: Int16Array,
  UINT16: Uint16Array,
  INT32: Int32Array,
  UINT32: Uint32Array,
  INT64: BigInt64Array,
  UINT64: BigUint64Array,
  FLOAT32: Float32Array,
  FLOAT64: Float64Array,
};
type NumberType = keyof typeof NUMBER_ARRAYS;

/** Those properties that are one string, number, enum or boolean, which is what ids and labels are. */
export async function readPropertyTable(parser: GLTFParser, index: number): Promise<PropertyTable> {
  const { schema, propertyTables } = (parser.json as GltfJson).extensions!.EXT_structural_metadata as Metadata;
  const table = propertyTables[index];

  const readNumbers = async (view: number, type: NumberType): Promise<ArrayLike<number | bigint>> => {
    const bytes: ArrayBuffer = await parser.getDependency('bufferView', view);
    return new NUMBER_ARRAYS[type](bytes, 0, Math.floor(bytes.byteLength / NUMBER_ARRAYS[type].BYTES_PER_ELEMENT));
  };
  const openColumn = async (column: Column, property: Property): Promise<(row: number) => unknown> => {
    const { type, componentType = 'UINT8', enumType } = property;
    const names = enumType ? schema!.enums![enumType] : undefined;
    const values = await readNumbers(column.values, names ? (names.valueType ?? 'UINT16') : componentType);
    if (names) return (row) => names.values.find(({ value }) => value === Number(values[row]))?.name;
    if (type === 'BOOLEAN') return (row) => ((Number(values[row >> 3]) >> (row & 7)) & 1) === 1;
    // Too large for a number, and mostly an id.
    if (type === 'SCALAR') return (row) => (typeof values[row] === 'bigint' ? String(values[row]) : values[row]);
    const starts = await readNumbers(column.stringOffsets!, column.stringOffsetType ?? 'UINT32');
    const decoder = new TextDecoder();
    return (row) => decoder.decode((values as Uint8Array).subarray(Number(starts[row]), Number(starts[row + 1] ?? 0)));
  };

  const columns: [name: string, read: (row: number) => unknown][] = [];
  for (const [name, column] of Object.entries(table.properties ?? {})) {
    const property = schema?.classes?.[table.class]?.properties?.[name];
    if (!property || property.array || /^(VEC|MAT)/.test(property.type)) continue;
    const read = await openColumn(column, property);
    columns.push([name, (row) => interpret(read(row), { ...property, ...column })]);
  }
  return {
    name: table.name ?? table.class,
    rowOf: (row) => Object.fromEntries(columns.map(([name, read]) => [name, read(row)])),
  };
}

function interpret(stored: unknown, property: Property): unknown {
  const { noData, normalized, componentType, offset = 0, scale = 1 } = property;
  if (stored === noData) return property.default;
  if (typeof stored !== 'number') return stored;
  const bits = 8 * NUMBER_ARRAYS[componentType!].BYTES_PER_ELEMENT - (componentType!.startsWith('U') ? 0 : 1);
  return Number(offset) + Number(scale) * (normalized ? Math.max(-1, stored / (2 ** bits - 1)) : stored);
}
