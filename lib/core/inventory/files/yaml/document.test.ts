import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Float, UnsafeText, valueToJson, VaultText } from '../../../model';
import { parseYaml, yamlLine } from './document';

test.each([
  ['yes', true],
  ['y', 'y'],
  ['010', 8],
  ['09', '09'],
  ['22:22', 1342],
  ['1.0', new Float(1)],
  ['1e3', '1e3'],
  ['12345678901234567890', 12345678901234567890n],
  ['2024-1-2', '2024-1-2'],
  ['!unsafe ["{{ a }}"]', [new UnsafeText('{{ a }}')]],
  ['!vault |\n  $ANSIBLE_VAULT\n', new VaultText('$ANSIBLE_VAULT\n')],
  ['"not\nindented"', 'not indented'],
  ['[\nnot,\nindented]', ['not', 'indented']],
])('%j is read as PyYAML reads it', (text, value) => {
  expect(parseYaml(`key: ${text}`, 'a.yml')).toStrictEqual(new Map([['key', value]]));
});

test('structure and multi-line text agree with an independent parser', () => {
  const text = [
    'base: &base {a: 1, b: [x, {c: d}]}',
    'merged:\n  <<: *base\n  a: 2',
    'list:\n- - a\n  - b\n- k: v\n  l:\n-',
    'folded: >-\n  one\n  two\n\n    three',
    'kept: |+\n  one\n',
    '? long\n: "a\\tb \\\n  c"',
  ].join('\n');
  expect(valueToJson(parseYaml(text, 'a.yml'))).toEqual(parse(text, { merge: true }));
});

test('JSON is read as JSON first', () => {
  expect(parseYaml('{\n\t"a":1e3}', 'a.json')).toStrictEqual(new Map([['a', new Float(1000)]]));
});

test.each([
  ['a: 1\nb: {{ c }}/d', /a.yml:2: .*\{\{ must be in quotes/],
  ['a: "open\nb: 1', /a.yml:1: .*never closed/],
  ['a: &a [*a]', /a.yml:1: .*names no anchor/],
  ['a: 1\n---\nb: 2', /a.yml:2: a second YAML document/],
  ['a: !python/object x', /a.yml:1: .*tag/],
])('%j is refused at its line', (text, message) => {
  expect(() => parseYaml(text, 'a.yml')).toThrow(message);
});

test('a path gives its line, or that of as much of it as exists', () => {
  const text = 'title: a\noperations:\n  - add: {}\n  - remove:\n      host: b';
  expect(yamlLine(text, ['operations', 1, 'remove', 'host'])).toBe(5);
  expect(yamlLine(text, ['operations', 0, 'add', 'host'])).toBe(3);
  expect(yamlLine('a: [', ['a'])).toBeUndefined();
});
