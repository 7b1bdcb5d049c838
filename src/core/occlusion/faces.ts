/** Which faces are drawn: the sign of their area on screen, or both. */
export const Faces = { front: 1, back: -1, both: 0 } as const;
