import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { draftSchema } from '@/lib/contract/draft';
import { concealDraft, revealDraft } from './concealment';

vi.stubEnv('QUORATE_SECRET', 'a'.repeat(32));

const draftWith = (text: string) =>
  draftSchema.parse({
    operations: [{ key: 'list', type: 'add-list', list: text, vars: text }],
    steps: [{ key: 'hosts', type: 'hosts', hosts: text }],
  });

it('hides each secret of a line and leaves the rest to edit', () => {
  const { draft } = concealDraft(
    draftWith('w1 ansible_password="a b" ip=192.0.2.1 api_token=xyz'),
    {},
  );
  expect(draft.steps[0].hosts).toMatch(
    /^w1 ansible_password=<secret:\w+> ip=192\.0\.2\.1 api_token=<secret:\w+>$/,
  );
});

it('hides what a secret refers to, and from a viewer all that Kubespray does not define', () => {
  const vars = 'ansible_password: "{{ door }}"\ndoor: hunter2\nshelf: top\nansible_user: deploy\n';
  const list = 'name,ip,shelf\nw4,192.0.2.4,top';
  const typed = draftSchema.parse({ operations: [{ key: 'list', type: 'add-list', list, vars }] });
  const shownTo = (audience) => {
    const stored = concealDraft(typed, {}, { audience, inventories: [] });
    expect(revealDraft(stored)).toEqual(typed);
    return JSON.stringify(stored.draft).match(/hunter2|top|deploy|192\.0\.2\.4/g);
  };
  expect(shownTo('owner').sort()).toEqual(['192.0.2.4', 'deploy', 'top', 'top']);
  expect(shownTo('viewer').sort()).toEqual(['192.0.2.4', 'deploy']);
});

it('gives back any text exactly, also after a second save', () => {
  const piece = fc.constantFrom(
    'password',
    'token',
    'ip',
    '=',
    ': ',
    ' ',
    '  ',
    ',',
    '"',
    "'",
    '\n',
    '\r\n',
    '|',
    '#',
    'x1',
    '********',
    'https://u:p@h',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const typed = draftWith(pieces.join(''));
      const first = concealDraft(typed, {});
      expect(revealDraft(concealDraft(first.draft, first.secrets))).toEqual(typed);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
