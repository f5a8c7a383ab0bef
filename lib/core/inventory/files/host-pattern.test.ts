import { expect, test } from 'vitest';
import { inventoryFrom } from '@/test/inventory';
import { PATTERN_CASES, PATTERN_HOSTS } from '@/test/inventory-patterns';
import { matchHosts } from './host-pattern';

const { members } = inventoryFrom({ hosts: PATTERN_HOSTS });

test.each(PATTERN_CASES)('%s selects "%s"', (pattern, hosts) => {
  expect(matchHosts(pattern, members).hosts.join(' ')).toBe(hosts);
});

test('terms that name nothing are reported, and an empty group is not one of them', () => {
  expect(matchHosts('w9,none,w1,!x*', members)).toEqual({ hosts: ['w1'], unmatched: ['w9', 'x*'] });
});

test('a subscript past the end and a bad expression are refused', () => {
  expect(() => matchHosts('cp[3]', members)).toThrow('past the end of its 3 hosts');
  expect(() => matchHosts('~(', members)).toThrow('not a valid expression');
});

test('an expression that would backtrack for ever ends', () => {
  expect(matchHosts('~(a+)+b', new Map([['all', ['a'.repeat(200)]]])).hosts).toEqual([]);
});
