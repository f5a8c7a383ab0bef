import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { loadEvidence } from './evidence-files';

const folder = mkdtempSync(join(tmpdir(), 'quorate-evidence-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(files) {
  const evidence = Object.entries(files).map(([name, text]) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  });
  return loadEvidence({ evidence }, given.requestWith({ steps: [{ manual: 'Nothing' }] }, [], {}));
}

test('a file that matches no host is refused by name, even when it comes first', async () => {
  const theirs = given.memberList(['cp7', 'cp8', 'cp9'], { clusterId: 0xabcn });
  await expect(load({ theirs, ours: given.memberList() })).rejects.toMatchObject({
    problems: [{ file: join(folder, 'theirs'), cause: expect.stringContaining('no host') }],
  });
});

test('a later file may vouch for an earlier one', async () => {
  const { evidence } = await load({
    pods: given.listJson([given.pod('a', 'ip-10-0-0-1')]),
    nodes: given.nodes({ w1: { name: 'ip-10-0-0-1' } }),
  });
  expect(evidence.map(({ kind }) => kind)).toEqual(['pods', 'nodes']);
});
