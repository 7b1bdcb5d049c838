/** Both shadow flags as one number, for keys and comparisons. */
export function readShadowBits(flags: { castShadow: boolean; receiveShadow: boolean }): number {
  return (flags.castShadow ? 1 : 0) + (flags.receiveShadow ? 2 : 0);
}
