import { checkCounts } from './faces';
import { quote, Words } from './words';

/** A property's values for all of an element's rows. */
export interface Column {
  type: NumberType;
  values: number[];
  /** Of a list: for each row, how many values it and all before it have. */
  ends?: number[];
}

export interface PlyFile {
  /** By element, then by property. */
  elements: Map<string, Map<string, Column>>;
  comments: string[];
}

interface Element {
  name: string;
  count: number;
  properties: { name: string; type: NumberType; lengthType?: NumberType }[];
}

type NumberType = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float32' | 'Float64';

interface Body {
  read(type: NumberType): number;
  endRow(): void;
}

const MOST_HEADER_BYTES = 1 << 20;
const TYPES: [NumberType, oldName: string][] = [
  ['Int8', 'char'],
  ['Uint8', 'uchar'],
  ['Int16', 'short'],
  ['Uint16', 'ushort'],
  ['Int32', 'int'],
  ['Uint32', 'uint'],
  ['Float32', 'float'],
  ['Float64', 'double'],
];
const BYTES = { Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Float32: 4, Float64: 8 };
/** The body starts after the line end that the first line has, since a binary one may itself start with such a byte. */
const HEADER = /^[^\r\n]{0,3}ply[ \t]*(\r(?!\n))?[^]*?[\r\n][ \t]*end_header[ \t]*(\r\n|\r|\n)/i;

/** Reads text or binary PLY, and keeps the properties that `isWanted` names. */
export function parsePly(file: Uint8Array, isWanted: (property: string) => boolean): PlyFile {
  const [header, oldMacEnd, end] =
    HEADER.exec(Buffer.from(file.subarray(0, MOST_HEADER_BYTES)).toString('latin1')) ?? [];
  if (!header) throw new Error('it is cut off, or not a PLY file');
  const bodyStart = header.length - Number(!!oldMacEnd && end.length > 1);
  const { format, elements, comments, lines } = parseHeader(new Words(file.subarray(0, bodyStart)));
  const countOf = (element: string): number | undefined => elements.find(({ name }) => name === element)?.count;
  checkCounts({ vertices: countOf('vertex'), triangles: countOf('face') });
  const body =
    format === 'ascii' ? openText(new Words(file.subarray(bodyStart), lines + 1)) : openBinary(file, bodyStart, format);
  return { comments, elements: new Map(elements.map((element) => [element.name, readRows(element, body, isWanted)])) };
}

function parseHeader(words: Words): { format: string; elements: Element[]; comments: string[]; lines: number } {
  const header = { format: '', elements: [] as Element[], comments: [] as string[], lines: 0 };
  const next = (): string => words.next().toLowerCase();
  const toType = (word: string): NumberType =>
    TYPES.find((names) => names.some((name) => name.toLowerCase() === word))?.[0] ??
    words.fail(`${quote(word)} is no type of PLY`);
  for (; words.nextLine(); header.lines++) {
    const keyword = next();
    if (keyword === 'format') header.format = next();
    else if (keyword === 'comment') header.comments.push(words.peekName());
    else if (keyword === 'element') {
      const [name, count] = [next(), words.toNumber(next())];
      if (!(Number.isInteger(count) && count >= 0)) words.fail(`${count} is no count`);
      header.elements.push({ name, count, properties: [] });
    } else if (keyword === 'property') {
      const first = next();
      const types = first === 'list' ? { lengthType: toType(next()), type: toType(next()) } : { type: toType(first) };
      header.elements.at(-1)?.properties.push({ ...types, name: next() });
    }
  }
  return header;
}

function readRows(
  { count, properties }: Element,
  body: Body,
  isWanted: (name: string) => boolean,
): Map<string, Column> {
  const columns = properties.map(({ name, type, lengthType }): Column | null =>
    isWanted(name) ? { type, values: [], ends: lengthType && [] } : null,
  );
  for (let row = 0; row < count && properties.length > 0; row++) {
    for (let at = 0; at < properties.length; at++) {
      const [{ type, lengthType }, column] = [properties[at], columns[at]];
      const length = lengthType ? body.read(lengthType) : 1;
      if (!(Number.isInteger(length) && length >= 0)) throw new Error(`it is damaged: a list has ${length} items`);
      if (column?.ends) checkCounts({ vertices: (column.values.length + length) / 2 });
      for (let item = 0; item < length; item++) {
        const value = body.read(type);
        column?.values.push(value);
      }
      column?.ends?.push(column.values.length);
    }
    body.endRow();
  }
  return new Map(columns.flatMap((column, at) => (column ? [[properties[at].name, column]] : [])));
}

/** Its numbers are 64-bit whatever the header says, since the digits are there. */
function openText(words: Words): Body {
  return { read: () => words.toNumber(words.nextOfAnyLine()), endRow: () => words.nextLine() };
}

function openBinary(file: Uint8Array, at: number, format: string): Body {
  const isLittleEndian = format === 'binary_little_endian';
  if (!isLittleEndian && format !== 'binary_big_endian')
    throw new Error(`its format ${quote(format)} is not one of PLY's`);
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const getters = Object.fromEntries(TYPES.map(([type]) => [type, view[`get${type}`].bind(view)]));
  return {
    read(type) {
      if (at + BYTES[type] > file.length) throw new Error(`it is cut off after ${file.length} bytes`);
      return getters[type]((at += BYTES[type]) - BYTES[type], isLittleEndian);
    },
    endRow() {},
  };
}
