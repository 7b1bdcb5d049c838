import { posix } from 'node:path';
import { Color, SRGBColorSpace } from 'three';
import { WRAP_MODES, type Material, type TextureSlot } from './material';
import type { Surroundings } from './surroundings';
import { Words } from './words';

interface MapStatement {
  path: string;
  /** By name, without the dash. */
  options: Map<string, string[]>;
}

/** One material's statements, by keyword in lower case. */
interface Statements {
  numbers: Map<string, number[]>;
  maps: Map<string, MapStatement>;
}

const NUMBER_KEYWORDS = new Set(['kd', 'ke', 'd', 'tr', 'ns', 'pr', 'pm']);
const MAP_KEYWORD = /^(map_\w+|bump|norm|disp|decal)$/;
const READ_MAPS = ['map_kd', 'map_d', 'map_ke', 'norm'];
/** glTF has nothing like these, and they change little. */
const PASSED_OVER_MAPS = ['map_ka', 'map_ks', 'map_ns', 'map_refl'];
/** How many words each option of a map takes at most. */
const OPTION_LENGTHS = new Map(Object.entries({ s: 3, o: 3, t: 3, mm: 2 }));

/** The materials that are `used`, by name. */
export async function readMaterialLibraries(
  libraries: string[],
  used: ReadonlySet<string>,
  surroundings: Surroundings,
): Promise<Map<string, Material>> {
  const materials = new Map<string, Material>();
  // One line may name several libraries, and a name may have spaces.
  for (const library of new Set(libraries.flatMap((line) => line.split(/(?<=\.mtl"?)\s+/i)).map(unquote))) {
    const parsed = await surroundings.optional(`material library "${library}"`, () =>
      parse(surroundings.read(library)),
    );
    const folder = library.includes(':') ? '.' : posix.dirname(library.replaceAll('\\', '/'));
    for (const [name, statements] of parsed ?? [])
      if (used.has(name)) materials.set(name, await toMaterial(name, statements, folder, surroundings));
  }
  for (const name of used)
    if (name && !materials.has(name))
      surroundings.warnings.add(`material "${name}" is in no MTL file, and is left white`);
  return materials;
}

function parse(file: Uint8Array): Map<string, Statements> {
  const words = new Words(file);
  const library = new Map<string, Statements>();
  let statements: Statements | undefined;
  while (words.nextLine()) {
    const keyword = words.next().toLowerCase();
    if (keyword === 'newmtl') library.set(words.peekName(), (statements = { numbers: new Map(), maps: new Map() }));
    else if (NUMBER_KEYWORDS.has(keyword)) statements?.numbers.set(keyword, parseNumbers(words));
    else if (MAP_KEYWORD.test(keyword) && words.peekName()) statements?.maps.set(keyword, parseMap(words));
  }
  return library;
}

function parseNumbers(words: Words): number[] {
  const first = words.next();
  const numbers = [first === '-halo' ? words.next() : first];
  for (let word; (word = words.next());) numbers.push(word);
  return numbers.map((word) => words.toNumber(word) || 0);
}

function parseMap(words: Words): MapStatement {
  const options = new Map<string, string[]>();
  while (/^-[a-z]+\s/i.test(words.peekName())) {
    const name = words.next().slice(1).toLowerCase();
    const values = [words.next()];
    while (values.length < (OPTION_LENGTHS.get(name) ?? 1) && /^[-+]?[\d.]+(e[-+]?\d+)?\s/i.test(words.peekName()))
      values.push(words.next());
    options.set(name, values);
  }
  return { path: unquote(words.peekName()), options };
}

async function toMaterial(
  name: string,
  { numbers, maps }: Statements,
  folder: string,
  surroundings: Surroundings,
): Promise<Material> {
  const slots: Record<string, TextureSlot | undefined> = {};
  for (const [keyword, { path, options }] of maps) {
    const image =
      READ_MAPS.includes(keyword) && (await surroundings.readImage(path, () => surroundings.read(path, folder)));
    if (image) slots[keyword] = { image, ...readOptions(options) };
    else if (![...READ_MAPS, ...PASSED_OVER_MAPS].includes(keyword))
      surroundings.warnings.add(`MTL's ${keyword} is left out`);
  }
  const { map_kd: colorMap, map_d: opacityMap, map_ke: emissiveTexture, norm: normalTexture } = slots;
  const [[shininess], [roughness], [metallicFactor]] = ['ns', 'pr', 'pm'].map((keyword) => numbers.get(keyword) ?? [0]);
  const opacity = readOpacity(numbers);
  if (opacity === 0) surroundings.warnings.add(`material "${name}" has "d 0", and cannot be seen`);
  const material = {
    name,
    pbrMetallicRoughness: {
      baseColorFactor: [...readColor(numbers.get('kd') ?? [1], colorMap), opacity],
      baseColorTexture: opacityMap
        ? { ...(colorMap ?? opacityMap), image: await opacityMap.image.cutOut(colorMap?.image) }
        : colorMap,
      metallicFactor,
      // The GGX lobe that is as wide as Blinn-Phong's at this exponent.
      roughnessFactor: roughness || (2 / (Math.max(0, shininess) + 2)) ** 0.25,
    },
    emissiveFactor: readColor(numbers.get('ke') ?? [0], emissiveTexture),
    emissiveTexture,
    normalTexture,
    alphaMode: opacity < 1 ? 'BLEND' : opacityMap ? 'MASK' : undefined,
  };
  return material as Material;
}

/** `Tr` is transparency, but photogrammetry tools write `Tr 1` for what is opaque. */
function readOpacity(numbers: Statements['numbers']): number {
  const [transparency] = numbers.get('tr') ?? [0];
  const [opacity] = numbers.get('d') ?? [transparency >= 1 ? 1 : 1 - transparency];
  return Math.min(1, Math.max(0, opacity));
}

/** One number stands for all three. Tools whose maps replace the colour write black beside one. */
function readColor([red, green = red, blue = green]: number[], map: TextureSlot | undefined): number[] {
  if (map && red + green + blue === 0) return [1, 1, 1];
  const [r, g, b] = [red, green, blue].map((value) => Math.min(1, Math.max(0, value)));
  return new Color().setRGB(r, g, b, SRGBColorSpace).toArray();
}

function readOptions(options: MapStatement['options']): Omit<TextureSlot, 'image'> {
  const isClamped = options.get('clamp')?.[0].toLowerCase() === 'on';
  const sampler = isClamped ? { wrapS: WRAP_MODES.clamp, wrapT: WRAP_MODES.clamp } : undefined;
  if (!options.has('s') && !options.has('o')) return { sampler };
  const [scaleU = 1, scaleV = 1] = options.get('s')?.map((word) => Number(word) || 1) ?? [];
  const [offsetU = 0, offsetV = 0] = options.get('o')?.map((word) => Number(word) || 0) ?? [];
  return {
    sampler,
    extensions: { KHR_texture_transform: { scale: [scaleU, scaleV], offset: [offsetU, 1 - scaleV - offsetV] } },
  };
}

function unquote(path: string): string {
  return path.replace(/^"(.*)"$/, '$1');
}
