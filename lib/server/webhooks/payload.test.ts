import { expect, test } from 'vitest';
import { bodyOf } from './payload';

test.each([
  ['freeze', 'Started by breaking the glass, in a freeze'],
  [
    'not-approved, after-window',
    'Started by breaking the glass, without approval, after its window',
  ],
])('breaking the glass past %s says only that', (waived, text) => {
  const occurrence = { type: 'change.break-glass', change: null, detail: { waived } };
  expect(JSON.parse(bodyOf(occurrence, 'slack')).text).toBe(text);
});

test.each([
  [{ afterWave: 2 }, 'Run stopped after wave 2, as asked'],
  [{}, 'Run abandoned'],
])('a run that ends early with %j says how', (detail, text) => {
  const occurrence = { type: 'run.abandoned', change: null, detail };
  expect(JSON.parse(bodyOf(occurrence, 'slack')).text).toBe(text);
});

test.each([
  ['@channel @all @here @sam', '@|channel @|all @|here @|sam'],
  ['~town-square', '~|town-square'],
  ['[Open](https://example.net)', '[Open]|(https://example.net)'],
  ['![](https://example.net/a.png)', '![]|(https://example.net/a.png)'],
  ['[a][b]\n\n[b]: https://example.net', '[a]|[b]| [b]|: https://example.net'],
  [
    '<https://example.net> <!here> &#64;all',
    '&lt;https://example.net&gt; &lt;!here&gt; &amp;#64;all',
  ],
  ['https://\u202eten.elpmaxe', 'https://ten.elpmaxe'],
])('the title %j is only text in a chat', (title, shown) => {
  const change = { id: 'id', number: 7, title };
  const { text } = JSON.parse(bodyOf({ type: 'change.done', change, detail: {} }, 'slack'));
  expect(text.replaceAll('\u200b', '|')).toBe(`Done: CHG-7 ${shown}`);
});
