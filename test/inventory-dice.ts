/** Seeded choices: the same seed makes the same test case on every machine. */
export class Dice {
  constructor(private state: number) {}

  /** From 0 up to, not including, `bound`. */
  below(bound: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % bound;
  }

  oneIn(chances: number): boolean {
    return this.below(chances) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Between `least` and `most` different items, in any order. */
  some<Item>(items: readonly Item[], least: number, most: number): Item[] {
    const pool = [...items];
    const length = Math.min(least + this.below(most - least + 1), pool.length);
    return Array.from({ length }, () => pool.splice(this.below(pool.length), 1)[0]);
  }
}

export function seeds(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}

const NOISE = [...'[]{}:,-#;=\'"\\&*!|>?%@ \t\n01az.', ': ', '- ', '\n  ', '<<', '---', '\r', 'é'];

/** The text after a few slips of the keyboard. */
export function damaged(dice: Dice, text: string): string {
  let result = text;
  for (let slips = 1 + dice.below(3); slips > 0; slips--) {
    const at = dice.below(result.length + 1);
    const inserted = dice.oneIn(3) ? '' : dice.pick(NOISE);
    result = result.slice(0, at) + inserted + result.slice(at + dice.below(3));
  }
  return result;
}
