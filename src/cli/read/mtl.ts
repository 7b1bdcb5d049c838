import { posix } from 'node:path';
import { Color, SRGBColorSpace } from 'three';
import { MTLLoader } from 'three/examples/jsm/loaders/MTLLoader.js';
import type { Material, TextureSlot, TextureTransform } from './material';
import type { Surroundings } from './surroundings';

/** By keyword, in lower case. Colours are three numbers, and all else is text. */
type Statements = Record<string, string | undefined> & Partial<Record<'kd' | 'ke', number[]>>;

const MAP_OPTION = /^-(\w+)((?:\s+(?:on|off|[rgbmlz]|[-+]?[\d.]+(?:e[-+]?\d+)?)(?=\s))+)\s+/;

/** The materials that are `used`, by name. */
export async function readMaterialLibraries(
  libraries: string[],
  used: ReadonlySet<string>,
  surroundings: Surroundings,
): Promise<Map<string, Material>> {
  const materials = new Map<string, Material>();
  // One line may name several libraries, and a name may have spaces.
  for (const library of new Set(libraries.flatMap((line) => line.split(/(?<=\.mtl)\s+/i)))) {
    const file = await surroundings.optional(`material library "${library}"`, () => surroundings.read(library));
    if (!file) continue;
    const folder = library.includes(':') ? '.' : posix.dirname(library.replaceAll('\\', '/'));
    const text = new TextDecoder().decode(file).replaceAll('\t', ' ').replaceAll('\r', '\n');
    const { materialsInfo } = new MTLLoader().parse(text, '');
    for (const [name, statements] of Object.entries(materialsInfo)) {
      if (used.has(name)) materials.set(name, await toMaterial(name, statements as Statements, folder, surroundings));
    }
  }
  for (const name of used)
    if (name && !materials.has(name))
      surroundings.warnings.add(`material "${name}" is in no MTL file, and is left white`);
  return materials;
}

async function toMaterial(
  name: string,
  mtl: Statements,
  folder: string,
  surroundings: Surroundings,
): Promise<Material> {
  const readMap = async (statement: string | undefined): Promise<TextureSlot | undefined> => {
    if (!statement) return;
    const { path, transform } = parseMap(statement);
    const image = await surroundings.readImage(path, () => surroundings.read(path, folder));
    return image ? { image, extensions: transform && { KHR_texture_transform: transform } } : undefined;
  };
  if (mtl.bump || mtl.map_bump) surroundings.warnings.add('bump maps are left out');
  if (mtl.map_d && mtl.map_d !== mtl.map_kd)
    surroundings.warnings.add("opacity maps are left out, for the colour map's alpha");
  const opacity = mtl.d ? Number(mtl.d) : 1 - Number(mtl.tr ?? 0);
  const material = {
    name,
    pbrMetallicRoughness: {
      baseColorFactor: [...toLinear(mtl.kd ?? [1, 1, 1]), opacity < 1 ? Math.max(0, opacity) : 1],
      baseColorTexture: await readMap(mtl.map_kd),
      metallicFactor: Number(mtl.pm) || 0,
      // The GGX lobe that is as wide as Blinn-Phong's at this exponent.
      roughnessFactor: Number(mtl.pr) || (2 / (Math.max(0, Number(mtl.ns) || 0) + 2)) ** 0.25,
    },
    emissiveFactor: toLinear(mtl.ke ?? (mtl.map_ke ? [1, 1, 1] : [0, 0, 0])),
    emissiveTexture: await readMap(mtl.map_ke),
    normalTexture: await readMap(mtl.norm),
    alphaMode: opacity < 1 ? 'BLEND' : mtl.map_d ? 'MASK' : undefined,
  };
  return material as Material;
}

function parseMap(statement: string): { path: string; transform?: TextureTransform } {
  const options = new Map<string, number[]>();
  let path = statement;
  for (let match; (match = MAP_OPTION.exec(path)); path = path.slice(match[0].length)) {
    options.set(match[1], match[2].trim().split(/\s+/).map(Number));
  }
  path = path.replace(/^"(.*)"$/, '$1');
  if (!options.has('s') && !options.has('o')) return { path };
  const [scaleU = 1, scaleV = 1] = options.get('s') ?? [];
  const [offsetU = 0, offsetV = 0] = options.get('o') ?? [];
  return { path, transform: { scale: [scaleU, scaleV], offset: [offsetU, 1 - scaleV - offsetV] } };
}

/** One number stands for all three. */
function toLinear(color: number[]): number[] {
  const [red, green, blue] = color.map((value) =>
    Math.min(1, Math.max(0, Number.isNaN(value) ? color[0] || 0 : value)),
  );
  return new Color().setRGB(red, green, blue, SRGBColorSpace).toArray();
}
