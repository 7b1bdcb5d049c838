import {
  LessEqualDepth,
  LineBasicMaterial,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshMatcapMaterial,
  MeshNormalMaterial,
  MeshPhongMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  MeshToonMaterial,
  ObjectSpaceNormalMap,
  type Material,
  type Texture,
} from 'three';
import { identityOf, type Hasher } from '../../core/hasher';

/** The fields of three's own mesh materials. Each has some of them. */
export type StockMaterial = Material & Partial<Omit<MeshPhysicalMaterial, keyof Material>>;

const STOCK_CLASSES = new Set<unknown>([
  LineBasicMaterial,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshMatcapMaterial,
  MeshNormalMaterial,
  MeshPhongMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  MeshToonMaterial,
]);
const STOCK_DEFINES = new Set(['STANDARD', 'PHYSICAL', 'TOON', 'MATCAP']);
const HOOKS = ['onBeforeCompile', 'onBeforeRender', 'customProgramCacheKey'];
/** These do not change how it is drawn; the colour goes with each copy. */
const IGNORED_FIELDS = new Set([
  'id',
  'uuid',
  'name',
  'version',
  'userData',
  'color',
  'defines',
  '_listeners',
  '__r3f',
]);

/** Why a batch could not reproduce a material; null when it can. */
export function refuseMaterial(material: StockMaterial): string | null {
  if (!STOCK_CLASSES.has(material.constructor)) return 'its material has a custom shader';
  if (isPatched(material)) return 'its material is patched';
  if (!material.visible) return 'its material is hidden';
  if (material.wireframe) return 'it is a wireframe';
  if (!material.depthTest || material.depthFunc !== LessEqualDepth || !material.colorWrite || material.stencilWrite)
    return 'it depends on the order of drawing';
  const usesOwnSpace =
    material.displacementMap || material.alphaHash || material.normalMapType === ObjectSpaceNormalMap;
  return usesOwnSpace ? "its material works in the mesh's own space" : null;
}

function isPatched(material: StockMaterial): boolean {
  for (let at = 0; at < HOOKS.length; at++) if (Object.hasOwn(material, HOOKS[at])) return true;
  for (const name in material.defines) if (!STOCK_DEFINES.has(name)) return true;
  return false;
}

/** Adds all of a material's settings to `fields`, and the present state of its textures to `textures`. */
export function hashMaterial(material: Material, fields: Hasher, textures: Hasher): void {
  for (const name in material) {
    if (!IGNORED_FIELDS.has(name)) hashField(material[name as keyof Material], fields, textures);
  }
}

const numbers: number[] = [];

function hashField(value: unknown, fields: Hasher, textures: Hasher): void {
  if (typeof value === 'number' || typeof value === 'boolean') fields.add(Number(value));
  else if (typeof value === 'string') fields.addText(value);
  else if (typeof value !== 'object' || value === null) fields.add(-1);
  else if (Array.isArray(value)) for (const item of value) hashField(item, fields, textures);
  else if ('isTexture' in value) hashTexture(value as Texture, fields, textures);
  else if ('toArray' in value) {
    // A colour, a vector or a rotation; of the last one's four items only the angles are numbers.
    numbers.fill(0);
    (value as { toArray(target: number[]): void }).toArray(numbers);
    fields
      .add(numbers[0])
      .add(numbers[1])
      .add(numbers[2] ?? 0);
  } else fields.add(identityOf(value));
}

function hashTexture(texture: Texture, fields: Hasher, textures: Hasher): void {
  // three does the same before each draw.
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  fields.add(texture.id);
  textures.add(texture.version).add(texture.source.version).add(texture.channel).addAll(texture.matrix.elements);
}
