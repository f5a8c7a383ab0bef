import { knownSecrets } from '@/lib/core/bundle/pieces';
import type { InventorySource } from '@/lib/core/model/source';
import { LineMasker, MASK } from '@/lib/core/secrets';

// Anything shorter would be found all over a log, which would give it away.
const SHORTEST = 4;

/** Hides what looks like a secret, and the secrets that the runner knows wherever they turn up. */
export class Masking {
  private readonly secrets = new Set<string>();

  /** A word of the plan is no secret, and hiding it could turn a check's verdict. */
  constructor(private readonly planText: string) {}

  learn(values: readonly string[]): void {
    for (const value of values.map((one) => one.trim())) {
      if (value.length >= SHORTEST && !this.planText.includes(value)) this.secrets.add(value);
    }
  }

  learnFrom(source: InventorySource): void {
    const hidden = [...knownSecrets('start', source).keys()].map((key) => key.replace(/^\S+ /, ''));
    this.learn(hidden.map((text) => text.trim().replace(/^(["'])(.*)\1(\s+#.*)?$/, '$2')));
  }

  /** For one stream: a key's lines are known by the line before them. */
  stream(): (line: string) => string {
    const masker = new LineMasker();
    const secrets = [...this.secrets].sort((left, right) => right.length - left.length);
    return (line) =>
      secrets.reduce((text, secret) => text.replaceAll(secret, MASK), masker.mask(line));
  }

  text(whole: string): string {
    return whole.split('\n').map(this.stream()).join('\n');
  }
}
