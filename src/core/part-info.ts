/** A named node of a model. */
export interface LODPartInfo {
  /** The node's name as written in the file, or its `extras[partKey]`. */
  readonly id: string;
  readonly name: string;
  readonly extras: Readonly<Record<string, unknown>>;
  /** The nearest part above it. */
  readonly parent: LODPartInfo | null;
}

type Fields = Record<string, unknown>;

/** A node's id: its name, or with a `partKey` that field of its extras. Empty when it is no part. */
export function readPartId(
  { name, extras }: Pick<LODPartInfo, 'name' | 'extras'>,
  partKey: string | undefined,
): string {
  if (partKey === undefined) return name;
  const value = Object.hasOwn(extras, partKey) ? extras[partKey] : partKey === 'name' && name;
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** An object's `userData`, where three keeps both a node's name and its extras, which may have a `name` of their own. */
export function labelPart(userData: Fields, name: string, nameInExtras: unknown): Fields {
  return nameInExtras === undefined ? { ...userData, name } : { ...userData, name, nameInExtras };
}

/** As written in the file; three's loader makes `name` unique and strips some characters. */
export function readPartName({ name, userData }: { name: string; userData: Fields }): string {
  return typeof userData.name === 'string' ? userData.name : name;
}

export function readPartExtras({ userData }: { userData: Fields }): Fields {
  const { name: _name, gltfExtensions: _extensions, nameInExtras, ...extras } = userData;
  return nameInExtras === undefined ? extras : { ...extras, name: nameInExtras };
}
