/** A named node of a model. */
export interface LODPartInfo {
  /** The node's name as written in the file, or its `extras[partKey]`. */
  readonly id: string;
  readonly name: string;
  readonly extras: Readonly<Record<string, unknown>>;
  /** The nearest part above it. */
  readonly parent: LODPartInfo | null;
}

/** The id that a node's extras hold under `partKey`; empty when they hold none. */
export function readPartId(extras: LODPartInfo['extras'], partKey: string): string {
  const value = Object.hasOwn(extras, partKey) && extras[partKey];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
