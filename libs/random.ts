// Seeded randomness. It is our own code because a package update could change what a seed produces.

function mix(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return (x ^ (x >>> 15)) >>> 0;
}

export class Random {
  #state = 0x811c9dc5;

  constructor(...seed: (string | number)[]) {
    const text = seed.join("\u001f");
    for (let i = 0; i < text.length; i++) this.#state = Math.imul(this.#state ^ text.charCodeAt(i), 0x01000193);
  }

  /** Uniform in [0, 1). */
  next(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return mix(this.#state) / 2 ** 32;
  }

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  shuffle<T>(items: T[]): T[] {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const item = items[i]!;
      items[i] = items[j]!;
      items[j] = item;
    }
    return items;
  }
}

/** A shuffle of 0..size-1 that is read one place at a time, in constant time and space (a Feistel network). */
export function permutation(size: number, random: Random): (place: number) => number {
  const half = Math.max(2, Math.ceil(Math.log2(Math.max(size, 1)) / 2));
  const mask = 2 ** half - 1;
  const keys = [0, 0, 0, 0, 0, 0].map(() => random.below(2 ** 32) | 0);
  return (place) => {
    let value = place;
    do {
      let left = value >>> half;
      let right = value & mask;
      for (let round = 0; round < keys.length; round++) {
        const mixed = left ^ (mix((right + keys[round]!) | 0) & mask);
        left = right;
        right = mixed;
      }
      value = left * (mask + 1) + right;
    } while (value >= size);
    return value;
  };
}
