import { valueToJson, type Inventory, type Json, type Value } from '../../model';
import { cached } from '../files/collections';
import { collectSecrets } from './collect';
import { ValueFinder } from './finder';
import { isKnownVariable } from './known-variables';
import { MASK } from './names';
import { LineMasker, maskText } from './text';
import { maskValue, withoutCiphertext } from './values';

/** An owner may download the inventory. A viewer may not, and is shown less of it. */
export type Audience = 'viewer' | 'owner';

/** Shorter values, and numbers such as ports, are alike by chance. */
const IS_ALIKE_BY_CHANCE = /^(?:.{0,2}|\d{0,5})$/;

const collected = cached(collectSecrets);

/** The secrets of some inventories: hides them by name, by place and by value. */
export class Secrets {
  private readonly values: ReadonlySet<string>;
  private readonly names: ReadonlySet<string>;
  private readonly finder: ValueFinder;

  /** `isPublic` tells the values that a reader sees anyway, so that a mask would only betray them. */
  constructor(
    inventories: readonly Inventory[],
    {
      others = [],
      isPublic,
    }: { others?: readonly string[]; isPublic?(text: string): boolean } = {},
  ) {
    const found = inventories.map(collected);
    const isName = (text: string): boolean =>
      inventories.some(({ hosts, groups }) => hosts.has(text) || groups.has(text));
    const values = [...found.flatMap((one) => [...one.values]), ...others];
    this.values = new Set(values.filter((text) => !isName(text) && !isPublic?.(text)));
    this.names = new Set(found.flatMap(({ names }) => [...names]));
    this.finder = new ValueFinder(this.values);
  }

  /** For files, messages and programs' output. Every line stays a line. */
  mask(text: string): string {
    // By value first: a password with a space in it would be cut short by its name.
    return maskText(this.finder.mask(text));
  }

  /** `mask` for the lines of one stream, in order. */
  stream(): (line: string) => string {
    const masker = new LineMasker();
    return (line) => masker.mask(this.finder.mask(line));
  }

  areIn(text: string): boolean {
    return this.finder.mask(text) !== text;
  }

  /** A variable of the inventory as the audience may see it. Encrypted values stay as they are. */
  maskVariable(name: string, value: Value, audience: Audience): Value {
    const isViewer = audience === 'viewer';
    return maskValue(name, value, {
      isSecret: this.names.has(name),
      hidesText: isViewer && !isKnownVariable(name),
      hidesField: (field) => isViewer && /^headers?$/i.test(field),
      byValue: (text) =>
        this.values.has(text) && !IS_ALIKE_BY_CHANCE.test(text) ? MASK : this.finder.mask(text),
    });
  }

  show(name: string, value: Value, audience: Audience): Json {
    return valueToJson(withoutCiphertext(this.maskVariable(name, value, audience)));
  }
}

export const secretsOf = cached((inventory: Inventory) => new Secrets([inventory]));
