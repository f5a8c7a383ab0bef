import type { HostLine } from './host-rows';

export interface HostSearch {
  matches(host: HostLine): boolean;
  /** What a pasted list names and the inventory lacks. */
  missing: string[];
}

/** As people paste lists: from a column, a chat, YAML, JSON or a `--limit`. */
function termsOf(text: string): string[] {
  const terms = text.toLowerCase().split(/[\s,;|"'`[\]]+/);
  return [...new Set(terms)].filter((term) => /[\p{L}\d]/u.test(term));
}

function namesOf({ name, address, sshHost }: HostLine): string[] {
  return [name, address, sshHost].flatMap((each) => each?.toLowerCase() ?? []);
}

function holdsAll(host: HostLine, words: string[]): boolean {
  const text = [...namesOf(host), host.version, ...host.groups].join(' ').toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * Words narrow the search, as in "gpu rack4". Several names or addresses are a list instead, and
 * match whole: a selection made from it must not take w10 for w1.
 */
export function hostSearch(hosts: HostLine[], text: string): HostSearch {
  const terms = termsOf(text);
  const known = new Set(hosts.flatMap(namesOf));
  const listed = new Set(terms.filter((term) => known.has(term)));
  const narrows = (host: HostLine): boolean => holdsAll(host, terms);
  const isList = listed.size > 1 || (listed.size === 1 && !hosts.some(narrows));
  if (!isList) return { matches: narrows, missing: [] };
  return {
    matches: (host) => namesOf(host).some((name) => listed.has(name)),
    missing: terms.filter((term) => !listed.has(term)),
  };
}
