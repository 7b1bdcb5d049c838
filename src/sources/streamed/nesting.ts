const MOST_NESTED_INDEXES = 32;

/** Throws when an index leads round in a circle, or on without end. `above` are the URLs of those that hold it. */
export function checkNesting(url: string, above: readonly string[]): void {
  if (above.includes(url)) throw new Error('it is an index that holds itself');
  if (above.length > MOST_NESTED_INDEXES) throw new Error(`indexes are nested more than ${MOST_NESTED_INDEXES} deep`);
}
