import { RE2JS } from 're2js';
import { InputError } from '../../model';
import { cached, setOf, union } from './collections';
import { parseAddress } from './host-address';
import { limitError, LIMITS } from './limits';

type Members = ReadonlyMap<string, readonly string[]>;

export interface HostMatch {
  hosts: readonly string[];
  /** The terms that name no host and no group, without their `!` or `&`. */
  unmatched: readonly string[];
}

const SUBSCRIPT = /^(.+)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$/;

function splitTerms(pattern: string): string[] {
  if (pattern.includes(',')) return pattern.split(',').map((term) => term.trim());
  if (pattern.length <= LIMITS.nameLength && parseAddress(pattern)) return [pattern];
  return pattern.match(/(?:[^\s:[\]]|\[[^\]]{0,1000}\])+/g) ?? [];
}

function globToRegex(glob: string): string {
  const body = glob.replace(/\[(!?)(.[^\]]*)\]|[^\w]/gsu, (whole, not?: string, set?: string) => {
    if (set !== undefined) return `[${not ? '^' : ''}${set.replace(/[\\[\]^]/g, '\\$&')}]`;
    if (whole === '*') return '.*';
    return whole === '?' ? '.' : RE2JS.quote(whole);
  });
  return `${body}$`;
}

/** RE2 matches in linear time, so no pattern can hold the process. */
function compile(expression: string): (name: string) => boolean {
  try {
    const source = expression.startsWith('~') ? expression.slice(1) : globToRegex(expression);
    const compiled = RE2JS.compile(source);
    return (name) => compiled.matcher(name).lookingAt();
  } catch {
    throw new InputError({
      cause: `the host pattern ${expression} is not a valid expression, or uses look-around or back-references, which Quorate does not evaluate`,
    });
  }
}

function matchExpression(
  expression: string,
  members: Members,
  hosts: ReadonlySet<string>,
): readonly string[] | undefined {
  if (!/^~|[*?[]/.test(expression)) {
    const group = members.get(expression);
    if (!hosts.has(expression)) return group;
    // A group hides a host of the same name, unless that name has a dot.
    return group && !expression.includes('.') ? group : [...(group ?? []), expression];
  }
  const matches = compile(expression);
  const groups = [...members.keys()].filter(matches);
  const found = [...groups.flatMap((name) => members.get(name)!), ...[...hosts].filter(matches)];
  return groups.length > 0 || found.length > 0 ? found : undefined;
}

function matchTerm(
  term: string,
  members: Members,
  hosts: ReadonlySet<string>,
): readonly string[] | undefined {
  if (term.length > LIMITS.nameLength) throw limitError('nameLength');
  const subscript = term.startsWith('~') ? null : SUBSCRIPT.exec(term);
  const found = matchExpression(subscript?.[1] ?? term, members, hosts);
  if (!subscript || !found?.length) return found;
  const [, , index, start, end] = subscript;
  // Ansible takes an end of 0 as no range at all.
  if (index === undefined && (!end || Number(end) > 0)) {
    return found.slice(Number(start), end ? Number(end) + 1 : undefined);
  }
  const one = found.at(Number(index ?? start));
  if (one !== undefined) return [one];
  throw new InputError({ cause: `${term} is past the end of its ${found.length} hosts` });
}

function match(pattern: string, members: Members): HostMatch {
  const everyHost = setOf(members.get('all') ?? []);
  const unmatched: string[] = [];
  const resolve = (term: string): readonly string[] => {
    const found = matchTerm(term, members, everyHost);
    if (!found) unmatched.push(term);
    return found ?? [];
  };
  const terms = splitTerms(pattern).filter(Boolean);
  const withPrefix = (prefix: string): string[] =>
    terms.filter((term) => term.startsWith(prefix)).map((term) => term.slice(1));
  const unions = terms.filter((term) => !/^[!&]/.test(term));

  const lists = unions.map((term) => {
    const found = everyHost.has(term) ? [term] : resolve(term);
    // Only a group is sure to name each host once.
    return found === members.get(term) ? found : [...new Set(found)];
  });
  let selected = unions.length > 0 ? union(lists) : (members.get('all') ?? []);
  for (const term of withPrefix('&')) {
    const allowed = setOf(resolve(term));
    selected = selected.filter((host) => allowed.has(host));
  }
  const excluded = new Set(withPrefix('!').flatMap(resolve));
  const hosts = excluded.size > 0 ? selected.filter((host) => !excluded.has(host)) : selected;
  return { hosts, unmatched };
}

const matchesIn = cached<Members, Map<string, HostMatch>>(() => new Map());

/**
 * Ansible's host patterns: unions first, then `&`, then `!`.
 * Throws InputError where Ansible stops: on a bad expression or a subscript out of range.
 */
export function matchHosts(pattern: string, members: Members): HostMatch {
  const known = matchesIn(members);
  if (!known.has(pattern)) known.set(pattern, match(pattern, members));
  return known.get(pattern)!;
}
