export interface OptionSpec {
  /** Options that take a value. Each entry lists one option's spellings, the canonical one first. */
  valued: readonly (readonly string[])[];
  switches?: readonly (readonly string[])[];
  /** Python's argparse accepts any unambiguous start of a long option. */
  abbreviations?: boolean;
}

/** A spec from two lists such as `--namespace,-n --output,-o`. */
export function optionSpec(valued: string, switches = ''): OptionSpec {
  const spellings = (list: string): string[][] =>
    (list.match(/\S+/g) ?? []).map((option) => option.split(','));
  return { valued: spellings(valued), switches: spellings(switches) };
}

export class Options {
  readonly positionals: string[] = [];
  /** Options that the spec does not hold. */
  readonly unknown: string[] = [];
  /** What follows `--`. */
  rest: string[] = [];
  private readonly values = new Map<string, string[]>();

  add(name: string, value: string): void {
    this.values.set(name, [...this.all(name), value]);
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  all(name: string): string[] {
    return this.values.get(name) ?? [];
  }

  last(name: string): string | undefined {
    return this.all(name).at(-1);
  }
}

function lookUp(spec: OptionSpec, written: string): { name: string; valued: boolean } | undefined {
  const known = [
    ...spec.valued.map((spellings) => ({ spellings, valued: true })),
    ...(spec.switches ?? []).map((spellings) => ({ spellings, valued: false })),
  ];
  const exact = known.filter(({ spellings }) => spellings.includes(written));
  const mayAbbreviate = exact.length === 0 && spec.abbreviations && written.startsWith('--');
  const matches = mayAbbreviate
    ? known.filter(({ spellings }) => spellings.some((one) => one.startsWith(written)))
    : exact;
  const [only] = matches;
  return only && matches.length === 1
    ? { name: only.spellings[0]!, valued: only.valued }
    : undefined;
}

/** Reads `--name value`, `--name=value`, `-n value`, `-nvalue` and bundles such as `-bvi file`. */
export function readOptions(args: readonly string[], spec: OptionSpec): Options {
  const options = new Options();
  let index = 0;
  const record = (written: string, attached: string | undefined): boolean => {
    const option = lookUp(spec, written);
    if (!option) options.unknown.push(attached === undefined ? written : `${written}=${attached}`);
    else if (!option.valued) options.add(option.name, attached ?? '');
    else if (attached !== undefined) options.add(option.name, attached);
    else if (index < args.length) options.add(option.name, args[index++]!);
    else options.unknown.push(written);
    return option?.valued ?? false;
  };

  while (index < args.length) {
    const word = args[index++]!;
    if (word === '--') {
      options.rest = args.slice(index);
      break;
    }
    if (word.startsWith('--')) {
      const equals = word.indexOf('=');
      if (equals < 0) record(word, undefined);
      else record(word.slice(0, equals), word.slice(equals + 1));
    } else if (word.startsWith('-') && word.length > 1) {
      for (let at = 1; at < word.length; at += 1) {
        const written = `-${word[at]}`;
        const tail = word.slice(at + 1).replace(/^=/, '');
        const attached = lookUp(spec, written)?.valued && tail !== '' ? tail : undefined;
        if (record(written, attached)) break;
      }
    } else {
      options.positionals.push(word);
    }
  }
  return options;
}
