const double = new Float64Array(1);
const halves = new Uint32Array(double.buffer);

/** Folds numbers into a 53-bit key, by which equal geometries, materials and models are found. */
export class Hasher {
  private low = 0;
  private high = 0;

  constructor() {
    this.reset();
  }

  reset(): this {
    this.low = 0x811c9dc5 | 0;
    this.high = 0x2545f491;
    return this;
  }

  add(value: number): this {
    double[0] = value + 0; // Adding 0 turns -0 into 0.
    return this.addWord(halves[0]).addWord(halves[1]);
  }

  addAll(values: ArrayLike<number>): this {
    for (let at = 0; at < values.length; at++) this.add(values[at]);
    return this.addWord(values.length);
  }

  /** Quicker than `addAll`, for integers of at most 32 bits. */
  addWords(words: ArrayLike<number>): this {
    for (let at = 0; at < words.length; at++) this.addWord(words[at]);
    return this;
  }

  addText(text: string): this {
    for (let at = 0; at < text.length; at++) this.addWord(text.charCodeAt(at));
    return this.addWord(text.length);
  }

  digest(): number {
    return (this.high >>> 11) * 2 ** 32 + (this.low >>> 0);
  }

  private addWord(word: number): this {
    const low = Math.imul(this.low ^ word, 0x85ebca6b);
    const high = Math.imul(this.high + word, 0xc2b2ae35);
    this.low = (low ^ (low >>> 15)) + high;
    this.low |= 0;
    this.high = high ^ (high >>> 13) ^ this.low;
    return this;
  }
}

const identities = new WeakMap<object, number>();
let identityCount = 0;

/** A number above 0 that stands for one object in a key. */
export function identityOf(object: object): number {
  let identity = identities.get(object);
  if (!identity) identities.set(object, (identity = ++identityCount));
  return identity;
}
