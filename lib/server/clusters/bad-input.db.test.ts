import { expect, it } from 'vitest';
import { HOSTS, newCluster, newDraft, settingsOf, uploadOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { db } from '../db/client';

const team = withTeam();
const create = (upload) => team.author.call('POST', '/clusters', { ...settingsOf('bad'), upload });
const refusal = ({ status, json }) => `${status} ${json.error?.problems[0]?.cause}`;

it.each(['', '# soon\n', '[kube_control_plane]\n[kube_node]\n'])(
  'makes neither a cluster nor a revision of the empty inventory %j',
  async (text) => {
    expect(refusal(await create({ text }))).toMatch(/^422 no host is listed/);
    const path = `/clusters/${(await newCluster(team.author)).id}/revisions`;
    const reimport = await team.author.call('POST', path, { upload: { text } });
    expect(refusal(reimport)).toMatch(/^422 no host is listed/);
  },
);

it.each([
  ['a host', 'all:\n  hosts:\n    "a\\0b":\n'],
  ['a group', '"a\\0b":\n  hosts:\n    w1:\n'],
])('refuses a NUL that a YAML escape puts in the name of %s', async (_, text) => {
  expect(refusal(await create(uploadOf({ 'hosts.yml': text })))).toMatch(/^422 .*NUL/);
  expect(await db().cluster.count({ where: { name: 'bad' } })).toBe(0);
});

it('names the variable files that Ansible ignores, also after the import', async () => {
  const files = { 'group_vars/all.YML': 'a: 1', 'group_vars/etcd/etcd.Yaml': 'a: 1' };
  const { id } = await newCluster(team.author, uploadOf({ 'inventory.ini': HOSTS, ...files }));
  globalThis.quorateRecent.get('inventories')?.entries.clear();
  const { warnings } = await team.viewer.ok('GET', `/clusters/${id}/report`);
  expect(warnings.map(({ file }) => file).sort()).toEqual(Object.keys(files));
});

it('takes groups from a host list, and shows its warnings without stopping the draft', async () => {
  const list = 'host,ip,groups,site\ng1,192.0.2.31,"gpu, rack4",Zürich\ng2,192.0.2.32,,Bern';
  const operations = [{ key: 'list', type: 'add-list', list, groups: 'new' }];
  const change = await newDraft(team.author, await newCluster(team.author), { operations });
  const { problems, warnings, result } = await team.author.ok('GET', `${change}/draft/check`);
  expect(problems).toEqual([]);
  expect(warnings).toMatchObject([{ field: 'list', cause: expect.stringMatching(/by name/) }]);
  const edits = JSON.stringify(result.plan.steps);
  expect(edits).toContain('Zürich');
  for (const group of ['[gpu]\\n+g1', '[rack4]\\n+g1', '[new]\\n+g1\\n+g2']) {
    expect(edits).toContain(group);
  }
});
