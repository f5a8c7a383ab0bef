import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { HOSTS, newCluster, settingsOf, uploadOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { db } from '../db/client';

const team = withTeam();
const create = (name, upload, settings = {}) =>
  team.author.call('POST', '/clusters', { ...settingsOf(name), ...settings, upload });

it('stores hosts, ordered groups and etcd members as rows', async () => {
  const text = HOSTS.replace('[etcd:children]\nkube_control_plane', '[etcd]\ncp3\ncp1\ncp2');
  const { id } = await newCluster(team.author, { text });

  const etcd = await db().groupMembership.findMany({
    where: { groupName: 'etcd', host: { revision: { clusterId: id } } },
    orderBy: { position: 'asc' },
    include: { host: true },
  });
  expect(etcd.map(({ host }) => [host.name, host.address])).toEqual([
    ['cp3', '192.0.2.13'],
    ['cp1', '192.0.2.11'],
    ['cp2', '192.0.2.12'],
  ]);
  const report = await team.viewer.ok('GET', `/clusters/${id}/report`);
  expect(report.etcd.tolerated).toBe(1);
  expect(report.etcd.members.map(({ health }) => health)).toEqual([
    'unknown',
    'unknown',
    'unknown',
  ]);
});

it('names the file, line and cause of a bad inventory, and stores nothing', async () => {
  const upload = uploadOf({ 'hosts.ini': HOSTS, 'group_vars/all.yml': 'a: 1\nb: [2\n' });
  const { status, json } = await create('half', upload);
  expect(status).toBe(422);
  expect(json.error.problems[0]).toMatchObject({
    file: 'group_vars/all.yml',
    line: expect.any(Number),
  });
  expect(await db().cluster.count({ where: { name: 'half' } })).toBe(0);
});

it('refuses a name in use, an unknown tag and a path that would become a flag', async () => {
  const upload = { text: HOSTS };
  await create('Taken', upload);
  expect((await create('taken', upload)).status).toBe(409);
  expect((await create('fork', upload, { tag: 'v9.9.9' })).text).toMatch(/not a known tag/);
  expect((await create('fork', upload, { tag: 'v9.9.9', treatAs: 'v2.30.0' })).status).toBe(201);
  expect((await create('flag', upload, { inventoryPath: '--limit=w1' })).status).toBe(422);
});

it('gives pasted text the name in its path, and warns where an upload has another', async () => {
  const settings = { inventoryPath: 'inventory/prod/hosts' };
  const pasted = (await create('pasted', { text: HOSTS }, settings)).json;
  expect((await team.viewer.ok('GET', `/clusters/${pasted.id}/revisions/1`)).files).toEqual([
    'hosts',
  ]);
  expect((await team.viewer.ok('GET', `/clusters/${pasted.id}/report`)).warnings).toEqual([]);

  const uploaded = (await create('uploaded', uploadOf({ 'copy.ini': HOSTS }), settings)).json;
  const { warnings } = await team.viewer.ok('GET', `/clusters/${uploaded.id}/report`);
  expect(warnings).toEqual([{ cause: expect.stringContaining('`copy.ini`') }]);
});

it('offers each inventory of a repository, and gives back the chosen one byte for byte', async () => {
  const hosts = strToU8(`\ufeff${HOSTS.replaceAll('\n', '\r\n')}`);
  const variables = strToU8('# 운영\nbin_dir: /opt/bin');
  const upload = uploadOf({
    'repo.zip': zipSync({
      'inventory/a/hosts.ini': strToU8(HOSTS),
      'inventory/b/hosts.ini': hosts,
      'inventory/b/group_vars/all.yml': variables,
      'inventory/b/credentials/key.creds': strToU8('never'),
    }),
  });
  expect(
    await team.author.ok('POST', '/import-previews', { upload, tag: 'v2.30.0' }),
  ).toMatchObject({
    candidates: [{ hostsFile: 'inventory/a/hosts.ini' }, { hostsFile: 'inventory/b/hosts.ini' }],
    skipped: ['inventory/b/credentials/key.creds'],
    result: null,
  });
  expect((await create('undecided', upload)).text).toMatch(/several inventories/);

  const { id } = await newCluster(team.author, { ...upload, hostsFile: 'inventory/b/hosts.ini' });
  const { bytes } = await team.author.call('GET', `/clusters/${id}/revisions/1/files`);
  expect(unzipSync(new Uint8Array(bytes))).toEqual({
    'hosts.ini': hosts,
    'group_vars/all.yml': variables,
  });
});

it('makes a re-import a revision with its differences, unless nothing differs', async () => {
  const path = `/clusters/${(await newCluster(team.author)).id}/revisions`;
  expect((await team.author.ok('POST', path, { upload: { text: HOSTS } })).number).toBe(1);

  const upload = { text: HOSTS.replace('w2 ', 'w9 ') };
  expect(await team.author.ok('POST', path, { upload, replaces: 1 })).toMatchObject({
    number: 2,
    comparison: { added: [{ host: 'w9' }], removed: [{ host: 'w2' }] },
  });
  expect(
    (await team.author.call('POST', path, { upload: { text: HOSTS }, replaces: 1 })).status,
  ).toBe(409);
});

it('numbers simultaneous imports one after another', async () => {
  const path = `/clusters/${(await newCluster(team.author)).id}/revisions`;
  const imports = [1, 2, 3, 4].map((n) =>
    team.author.ok('POST', path, { upload: { text: `# ${n}\n${HOSTS}` } }),
  );
  expect((await Promise.all(imports)).map(({ number }) => number).sort()).toEqual([2, 3, 4, 5]);
});
