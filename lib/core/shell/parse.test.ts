import { expect, test } from 'vitest';
import { readOptions } from './options';
import { parseScript } from './parse';
import { applySed } from './sed';
import { UNKNOWN } from './words';

const wordsOf = (script) =>
  parseScript(script).pipelines.map(({ commands }) =>
    commands.map(({ words }) => words.map(({ text }) => text)),
  );

test.each([
  [`a 'b c' "d \\" e" f\\ g`, [[['a', 'b c', 'd " e', 'f g']]]],
  ['a \\\n  b # not this\nc', [[['a', 'b']], [['c']]]],
  ['a |\n  b &&\n  c', [[['a'], ['b']], [['c']]]],
  ['a 2>&1 >/dev/null b#c', [[['a', 'b#c']]]],
  ['X=1; a "$X" ${X}2 $Y', [[[]], [['a', '1', '12', UNKNOWN]]]],
  [`a "$(b ')' "c)")" d`, [[['a', UNKNOWN, 'd']]]],
  ['a node=<NODE NAME> b', [[['a', `node=${UNKNOWN}`, 'b']]]],
  ['X="b  c"; a $X "$X"', [[[]], [['a', 'b', 'c', 'b  c']]]],
  ['for x in 1 2; do a $x; done; b', [[['a', '1']], [['a', '2']], [['b']]]],
  ['for x in 1 2\ndo for y in 3; do a $x$y; done\ndone', [[['a', '13']], [['a', '23']]]],
  ['a w{1,2} "w{1,2}"', [[['a', `w${UNKNOWN}1,2}`, 'w{1,2}']]]],
])('%j is split as a shell splits it', (script, expected) => {
  expect(wordsOf(script)).toEqual(expected);
});

test.each([
  '(a)',
  'if a; then b; fi',
  'a <<END',
  'for x in 1; do a',
  'for x in $y; do a; done',
  'a "b',
  'a $(b',
  'a\u00a0b',
])('%j is refused', (script) => {
  expect(() => parseScript(script)).toThrow();
});

test('options are read in every spelling', () => {
  const spec = {
    valued: [
      ['--limit', '-l'],
      ['--extra', '-e'],
    ],
    switches: [['--become', '-b']],
    abbreviations: true,
  };
  const options = readOptions(
    ['-bla', '-e=x=1', '--ext', 'y', 'play.yml', '--nope', '--limit=b'],
    spec,
  );
  expect([options.all('--limit'), options.all('--extra'), options.has('--become')]).toEqual([
    ['a', 'b'],
    ['x=1', 'y'],
    true,
  ]);
  expect([options.positionals, options.unknown]).toEqual([['play.yml'], ['--nope']]);
});

test.each([
  ['s|\\([^0-9]\\)10\\.0\\.0\\.1:|\\1x:|', ' 10.0.0.1:1\n 110.0.0.1:1', ' x:1\n 110.0.0.1:1'],
  ['s/a+/[&]/g', 'a+ aa a+', '[a+] aa [a+]'],
  ['s#/#\\##', 'a/b/c', 'a#b/c'],
  ['/b/d', 'a\nb\nc', 'a\nc'],
  ['1d', 'a', undefined],
  ['s/\\(a*\\)*b//', 'aaaa', undefined],
])('sed %s', (script, text, expected) => {
  expect(applySed({ scripts: [script], extended: false }, text)).toBe(expected);
});
