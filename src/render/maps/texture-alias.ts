import type { Material, Texture } from 'three';

/** The fields whose textures are looked up by a mesh's own coordinates. */
const MAP_FIELD = /^(?!env|gradient).*map$/i;
/** Textures that three fills by itself. */
const FILLED_BY_THREE = /^is(RenderTarget|Video|HTML|Framebuffer|Depth|External)Texture$/;

/** By class of material, as thousands of meshes may ask in one frame. */
const mapFields = new WeakMap<object, string[]>();

/** Or the user's texture would hear of its alias's upload and disposal. */
const OWN_FIELDS = { _listeners: { value: undefined, writable: true }, onUpdate: { value: null } };

/**
 * Inherits from one of the user's textures, so its values stay live. three counts the users of an image, so one that
 * only aliases used leaves the GPU when they are disposed of.
 */
export function aliasTexture(texture: Texture): Texture {
  return Object.create(texture, OWN_FIELDS) as Texture;
}

/** The maps of a material that an alias can stand for, by field. */
export function listMaps(material: Material): [field: string, texture: Texture][] {
  const fields = material as unknown as Record<string, Texture>;
  if (!mapFields.has(material.constructor))
    mapFields.set(
      material.constructor,
      Object.keys(material).filter((field) => MAP_FIELD.test(field)),
    );
  return mapFields
    .get(material.constructor)!
    .filter((field) => canAlias(fields[field]))
    .map((field) => [field, fields[field]]);
}

function canAlias(texture: Texture | null): boolean {
  // `onUpdate` often frees the image, which could then not be uploaded again.
  if (!texture?.isTexture || texture.onUpdate) return false;
  return !Object.entries(texture).some(([flag, isSet]) => isSet === true && FILLED_BY_THREE.test(flag));
}
