import fc from 'fast-check';
import { expect, it } from 'vitest';
import { textFile } from '../encoding';
import { readHostsFile } from './hosts-file';

const LINES = [
  ...['[a]', '[b]', '[a:vars]', '[b:children]', 'a', '# a note', '', 'x=1', 'h1', 'h1 x=2'],
  ...['h2:2222 y="two words"', 'h[1:3] x=3 # three', 'a x=4', 'h9 broken', ' h2 x=5'],
];
const file = fc
  .array(fc.constantFrom(...LINES), { maxLength: 30 })
  .map((lines) => ['[a]', ...lines].join('\n'));

function outcome(text, earlier?) {
  try {
    return readHostsFile(textFile('hosts.ini', text), earlier);
  } catch (error) {
    return error.problems;
  }
}

it('reads an edited file as it would read it afresh, line numbers and faults included', () => {
  const readable = file.map((text) => text.replace(/\n(h9 broken|\[\w:\w+\])/g, ''));
  const edit = fc.tuple(fc.nat(30), fc.nat(12), fc.array(fc.constantFrom(...LINES)));
  fc.assert(
    fc.property(readable, edit, (text, [at, deleted, added]) => {
      const earlier = textFile('hosts.ini', text);
      readHostsFile(earlier);
      const edited = text
        .split('\n')
        .toSpliced(at, deleted, ...added)
        .join('\n');
      expect(outcome(edited, earlier)).toEqual(outcome(edited));
    }),
    { numRuns: 500 },
  );
});

it('shares the variables of a line that has not moved', () => {
  const earlier = textFile('hosts.ini', '[a]\nh1 x=1\nh2 x=2\n');
  const before = readHostsFile(earlier).hosts;
  const after = outcome('[a]\nh1 x=1\nh3\nh2 x=2\n', earlier).hosts;
  expect(after.get('h1').vars).toBe(before.get('h1').vars);
  expect(after.get('h2').vars.get('x')).toEqual({ value: 2, at: { file: 'hosts.ini', line: 4 } });
});
