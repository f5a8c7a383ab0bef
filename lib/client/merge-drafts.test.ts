import { expect, it } from 'vitest';
import { draftSchema } from '@/lib/contract/draft';
import { mergeDrafts } from './merge-drafts';

const remove = (key, host) => ({ key, type: 'remove', host });
const BASE = {
  title: 'Base',
  unreachable: ['w1'],
  operations: [remove('2', 'w1'), remove('1', 'w2')],
};
const draft = (fields = {}) => draftSchema.parse({ ...BASE, ...fields });
const merge = (mine, theirs, prefer = 'mine') =>
  mergeDrafts({ base: draft(), mine: draft(mine), theirs: draft(theirs) }, prefer);

it('keeps both sides of edits to different things, deletions too', () => {
  const merged = merge(
    {
      title: 'Mine',
      unreachable: [],
      board: { soak: '1 h' },
      operations: [remove('2', 'w1'), remove('m', 'w3')],
    },
    {
      description: 'Theirs',
      unreachable: ['w1', 'w9'],
      board: { verifier: 'On call' },
      operations: [remove('2', 'w9'), remove('1', 'w2'), remove('t', 'w4')],
    },
  );
  expect(merged).toEqual({
    clashes: [],
    draft: draft({
      title: 'Mine',
      description: 'Theirs',
      unreachable: ['w9'],
      board: { soak: '1 h', verifier: 'On call' },
      operations: [remove('2', 'w9'), remove('t', 'w4'), remove('m', 'w3')],
    }),
  });
});

it('lists each clash, and settles only those by the choice', () => {
  const mine = { title: 'Mine', preview: true, operations: [remove('2', 'w1')] };
  const theirs = { title: 'Theirs', operations: [remove('2', 'w1'), remove('1', 'w5')] };
  expect(merge(mine, theirs).clashes).toEqual([
    { what: 'An operation', mine: undefined, theirs: remove('1', 'w5') },
    { what: 'The title', mine: 'Mine', theirs: 'Theirs' },
  ]);
  expect(merge(mine, theirs, 'mine').draft).toEqual(draft(mine));
  expect(merge(mine, theirs, 'theirs').draft).toEqual(draft({ ...theirs, preview: true }));
});

it('sees no clash where both typed the same', () => {
  expect(merge({ title: 'Same' }, { title: 'Same' }).clashes).toEqual([]);
});
