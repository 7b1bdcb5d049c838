/** Bits that say what a poll found. */
export const Change = { pose: 1, visibility: 2, children: 4, shape: 8, material: 16, emptiness: 32 } as const;
