export const TEXTURE_FORMATS = ['jpeg', 'webp', 'png', 'ktx2'] as const;

/** All that decides the bytes of the output, beside the inputs. */
export interface Settings {
  /** The inputs' up axis. The output always has y up. */
  up: 'y' | 'z';
  /** Multiplies all lengths, such as 0.001 for millimetres. */
  scale: number;
  /** The field of a node's `extras` that holds its id. */
  partKey?: string;
  /** Shares of the triangles to keep. With these there are only such mesh levels, and their error is distance alone. */
  ratios?: number[];
  /** Output units. No level has a larger error. */
  maxError?: number;
  /** A region with more triangles is split in space. */
  tileTriangles: number;
  /** Degrees. An OBJ, STL or PLY file without normals is smoothed where its faces meet at less. */
  creaseAngle: number;
  /** For images that are shrunk or cropped, or with `ktx2` for all. With `jpeg`, those that need alpha are PNG. */
  textureFormat: (typeof TEXTURE_FORMATS)[number];
  /** False gives no proxies and no impostors. */
  bake: boolean;
  /** Leaves out a texture or an MTL file that cannot be read, with a warning. */
  allowMissingTextures: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  up: 'y',
  scale: 1,
  partKey: undefined,
  ratios: undefined,
  maxError: undefined,
  tileTriangles: 60_000,
  creaseAngle: 30,
  textureFormat: 'jpeg',
  bake: true,
  allowMissingTextures: false,
};

const isPositive = (value: number): boolean => Number.isFinite(value) && value > 0;

/** Fills in the defaults, in a fixed order, and throws for a value that makes no sense. */
export function resolveSettings(given: Partial<Settings>): Settings {
  const entries = Object.entries(DEFAULT_SETTINGS).map(([name, value]) => [
    name,
    given[name as keyof Settings] ?? value,
  ]);
  const settings = Object.fromEntries(entries) as Settings;
  const { up, scale, ratios, maxError, tileTriangles, creaseAngle, textureFormat } = settings;
  const rules: [name: keyof Settings, isMet: boolean, wanted: string][] = [
    ['up', up === 'y' || up === 'z', 'y or z'],
    ['scale', isPositive(scale), 'a number above 0'],
    ['ratios', !ratios || ratios.every((ratio) => ratio > 0 && ratio < 1), 'numbers between 0 and 1'],
    ['maxError', maxError === undefined || maxError >= 0, 'a number of at least 0'],
    ['tileTriangles', Number.isInteger(tileTriangles) && tileTriangles >= 100, 'a whole number of at least 100'],
    ['creaseAngle', creaseAngle >= 0 && creaseAngle <= 180, 'from 0 to 180'],
    ['textureFormat', TEXTURE_FORMATS.includes(textureFormat), TEXTURE_FORMATS.join(' or ')],
  ];
  for (const [name, isMet, wanted] of rules) {
    if (!isMet) throw new RangeError(`${name} must be ${wanted}, not ${String(settings[name])}`);
  }
  return { ...settings, ratios: ratios && [...new Set(ratios)].sort((a, b) => b - a) };
}
