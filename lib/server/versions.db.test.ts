import { expect, it } from 'vitest';
import { accountOf } from '@/test/server/client';
import { newCluster, settingsOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();

async function outcome(method: string, path: string, body: object) {
  const { status, json } = await team.admin.call(method, path, body);
  return json.error?.code ?? status;
}

it('keeps two approvers when an older tab saves another field', async () => {
  const path = `/clusters/${(await newCluster(team.author)).id}/policy`;
  const older = await team.admin.ok('GET', path);
  const saved = await team.admin.ok('PUT', path, {
    ...older,
    approvers: 2,
    controlPlaneApprovers: 2,
  });

  const late = await team.admin.call('PUT', path, { ...older, requireEvidence: true });
  expect([late.status, late.json.error.code]).toEqual([409, 'version-conflict']);
  expect(await team.admin.ok('GET', path)).toEqual(saved);

  expect(await outcome('PUT', path, { ...saved, version: undefined, selfApproval: true })).toBe(
    200,
  );
  expect(await outcome('PUT', path, saved)).toBe('version-conflict');
});

it('lets one of several saves of a version through', async () => {
  const cluster = await newCluster(team.author);
  const path = `/clusters/${cluster.id}`;
  const names = ['one', 'two', 'three'];
  const outcomes = await Promise.all(
    names.map((name) => outcome('PUT', path, { ...settingsOf(name), version: cluster.version })),
  );
  expect(outcomes.toSorted()).toEqual([200, 'version-conflict', 'version-conflict']);
  expect((await team.admin.ok('GET', path)).name).toBe(names[outcomes.indexOf(200)]);
  expect(await outcome('PUT', path, settingsOf('no version'))).toBe(200);
});

it.each([
  ['demotion', () => ({ role: 'viewer' })],
  ['grant', (clusterId) => ({ grants: [{ clusterId, role: 'author' }] })],
  ['deactivation', () => ({ active: false })],
])('does not undo a %s from an older tab', async (name, change) => {
  const { id } = await team.admin.ok('POST', '/users', { ...accountOf(name), role: 'admin' });
  const path = `/users/${id}`;
  const { version } = await team.admin.ok('GET', path);
  const saved = await team.admin.ok('PATCH', path, change((await newCluster(team.author)).id));

  const older = { role: 'admin', grants: [], active: true };
  expect(await outcome('PATCH', path, { ...older, version })).toBe('version-conflict');
  expect(await team.admin.ok('GET', path)).toEqual(saved);
  expect(await outcome('PATCH', path, { ...older, version: saved.version })).toBe(200);
});
