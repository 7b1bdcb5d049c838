/** The bits of a remembered level's byte that hold its number. */
export const LEVEL_BITS = 127;

/** The level of something that has not been seen yet. */
export const NO_LEVEL = 127;
