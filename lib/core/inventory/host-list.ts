import type { HostList } from '../model';
import { limitError, LIMITS } from './files/limits';

const SHORTEST_FOLD = 10;

interface Numbered {
  prefix: string;
  digits: string;
  suffix: string;
}

function splitAtNumber(name: string): Numbered | undefined {
  const match = /^(.*?)(\d{1,9})(\D*)$/.exec(name);
  return match ? { prefix: match[1]!, digits: match[2]!, suffix: match[3]! } : undefined;
}

/** How many names from `start` on count up by one, as an Ansible range would write them. */
function runLength(hosts: readonly string[], start: number, first: Numbered): number {
  const width = first.digits.startsWith('0') ? first.digits.length : 0;
  const number = Number(first.digits);
  let length = 1;
  for (;;) {
    const digits = String(number + length).padStart(width, '0');
    const outgrowsPadding = width > 1 && digits.length > width;
    if (outgrowsPadding || hosts[start + length] !== first.prefix + digits + first.suffix) {
      return length;
    }
    length += 1;
  }
}

/** Names every host in little space: long numbered runs become ranges such as `w[001:900]`. */
export function foldHosts(hosts: readonly string[]): HostList {
  const names: string[] = [];
  for (let index = 0; index < hosts.length;) {
    const first = splitAtNumber(hosts[index]!);
    const length = first ? runLength(hosts, index, first) : 1;
    if (first && length >= SHORTEST_FOLD) {
      const last = hosts[index + length - 1]!;
      const lastDigits = last.slice(first.prefix.length, last.length - first.suffix.length);
      names.push(`${first.prefix}[${first.digits}:${lastDigits}]${first.suffix}`);
    } else {
      names.push(...hosts.slice(index, index + length));
    }
    index += length;
  }
  return { count: hosts.length, names };
}

/**
 * Undoes `foldHosts` for one list after another, and leaves out what an earlier range has given.
 * Each of a plan's thousands of steps may touch the same thousands of hosts.
 */
export function hostUnfolder(): (names: readonly string[]) => string[] {
  const given = new Map<string, Set<number>>();
  function unfold(name: string): string[] {
    const [, prefix, first, last, suffix] = /^(.*)\[(\d{1,10}):(\d{1,10})\](\D*)$/.exec(name) ?? [];
    if (first === undefined) return [name];
    const [from, to] = [Number(first), Number(last)];
    if (to - from >= LIMITS.hosts) throw limitError('hosts');
    const width = first.startsWith('0') ? first.length : 0;
    const series = `${prefix}[${width}]${suffix}`;
    const numbers = given.get(series) ?? new Set();
    given.set(series, numbers);
    const hosts: string[] = [];
    for (let number = from; number <= to; number++) {
      if (numbers.has(number)) continue;
      numbers.add(number);
      hosts.push(prefix + String(number).padStart(width, '0') + suffix);
    }
    return hosts;
  }
  return (names) => names.flatMap(unfold);
}
