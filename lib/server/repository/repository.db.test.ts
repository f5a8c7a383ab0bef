import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { journalLine } from '@/lib/core/carry';
import { unpackArchive } from '@/lib/core/inventory';
import { nodes } from '@/test/evidence';
import { passingReports } from '@/test/run-output';
import {
  approve,
  HOSTS,
  newCluster,
  newDraft,
  settingsOf,
  start,
  submit,
  uploadOf,
} from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const W3 = 'w3 ansible_host=192.0.2.23 ip=192.0.2.23\n';
const WITH_W3 = HOSTS.replace('\n[all:vars]', `${W3}\n[all:vars]`);
const WITHOUT_W2 = HOSTS.replace(/^w2 .*\n/m, '');
const REMOVE_W2 = { operations: [{ key: 'r', type: 'remove', host: 'w2' }] };
const IMAGE = 'quay.io/kubespray/kubespray:v2.29.1';

const idOf = (number) => String(number).padStart(40, '0');
const commit = (number, ancestors = [], day = number) => ({
  id: idOf(number),
  at: `2027-01-0${day}T00:00:00+01:00`,
  ancestors: ancestors.map(idOf),
});
const push = ({ id }, text, more = {}) =>
  team.author.call('POST', `/clusters/${id}/revisions`, { upload: { text }, ...more });
const read = (path) => team.viewer.ok('GET', path);
const statusOf = ({ id }) => read(`/clusters/${id}/repository`);
const done = ({ change, plan }) =>
  team.author.ok('POST', `${change}/done`, { digest: plan.digest });
const commandsOf = ({ steps }) =>
  steps.flatMap(({ kind, command }) => (kind === 'playbook' ? command : []));

async function filesAt(path) {
  const { bytes } = await team.author.call('GET', path);
  return Object.fromEntries(
    unpackArchive({ path, bytes }).map((file) => [file.path, Buffer.from(file.bytes).toString()]),
  );
}

async function hostsInForce({ id }) {
  const { revision } = await read(`/clusters/${id}`);
  return (await filesAt(`/clusters/${id}/revisions/${revision}/files`))['inventory.ini'];
}

async function finishRun({ change, plan }) {
  const lines = [
    { journal: 'quorate-run', formatVersion: 1, digest: plan.digest },
    ...plan.steps.flatMap((step) => passingReports(step)),
  ];
  const { status } = await team.author.ok('POST', `${change}/run/journal`, {
    text: lines.map(journalLine).join(''),
  });
  expect(status).toBe('closed');
}

describe('the profile setting', () => {
  const profile = { via: 'collection', user: 'deploy', extraVars: ['site.yml'] };
  const SITE = 'registry_password: hunter2\nsite_note: private-words\n';
  const save = (cluster, more) =>
    team.author.call('PUT', `/clusters/${cluster.id}`, { ...settingsOf(cluster.name), ...more });
  const withSite = (text) => ({ profile, extraVarsFiles: uploadOf({ 'site.yml': text }).files });

  it('voids an approval, and is in every later command and fix', async () => {
    const { cluster, change } = await team.approved();
    await save(cluster, { profile: { via: 'collection' }, version: 1 });
    expect((await read(change)).stale).toMatchObject([{ code: 'profile-changed' }]);
    expect((await save(cluster, { profile: null, version: 1 })).status).toBe(409);
    expect((await save(cluster, { profile })).text).toContain('there is no file site.yml');
    expect((await save(cluster, { profile: { via: 'container' } })).text).toContain(
      'needs an image',
    );
    await save(cluster, withSite(SITE));
    expect((await save(cluster, {})).json).toMatchObject({ profile, revision: 3 });

    await team.author.ok('POST', `${change}/replan`, { revision: 1 });
    const [facts, scale] = commandsOf(await read(`${change}/revisions/2/plan`));
    expect(scale).toContain('--user=deploy -e @site.yml kubernetes_sigs.kubespray.scale');
    const draft = await newDraft(team.author, cluster, {
      operations: [],
      steps: [
        { key: 'h', type: 'hosts', hosts: WITH_W3 },
        { key: 's', type: 'run', run: scale },
      ],
    });
    const { fixes } = await team.author.ok('GET', `${draft}/draft/fixes`);
    expect(fixes.flatMap(({ edit }) => edit.steps?.map(({ run }) => run))).toContain(facts);
    expect((await statusOf(cluster)).lacks).toBeNull();
  });

  it('outlives an import, which brings its -e file up to date, and shows viewers no value', async () => {
    const cluster = await newCluster(team.author);
    const path = `/clusters/${cluster.id}`;
    await save(cluster, withSite('a: 1\n'));
    expect((await push(cluster, HOSTS)).json.number).toBe(2);
    const upload = uploadOf({ 'ours/inventory/test/inventory.ini': HOSTS, 'ours/site.yml': SITE });
    const { comparison } = await team.author.ok('POST', `${path}/revisions`, { upload });
    expect(comparison.files.changed).toEqual(['.repository/vars/site.yml']);

    const target = uploadOf({
      'inventory/test/inventory.ini': WITH_W3,
      'site.yml': SITE.replace('2', '3').replace('words', 'text'),
    });
    const change = `/changes/${(await team.author.ok('POST', `${path}/target-changes`, { upload: target })).id}`;
    const plan = await submit(team.author, change);
    await approve(team.reviewer, change, plan);
    await done({ change, plan });
    const pages = [
      path,
      `${path}/revisions/3`,
      `${path}/revisions/4`,
      `${path}/repository`,
      `${path}/variables?host=w1`,
      `${change}/revisions/1/runbook`,
    ];
    const seen = JSON.stringify(await Promise.all(pages.map(read)));
    expect(seen).toContain('site_note');
    expect(seen).not.toMatch(/hunter|private-/);
  });
});

it('imports a whole repository, or none of it', async () => {
  const upload = uploadOf({
    'ours/.gitmodules':
      '[submodule "k"]\npath = kubespray\nurl = https://example.com/kubespray.git\nbranch = v2.30.0\n',
    'ours/kubespray/inventory/local/hosts.ini': HOSTS,
    'ours/inventory/web/hosts.ini': '[web]\nweb1\n',
    'ours/inventory/east/hosts.ini': HOSTS,
    'ours/inventory/west/hosts.ini': HOSTS,
    'ours/inventory/west/quorate.yml': `{ via: container, image: "${IMAGE}" }`,
  });
  const clash = ['east', 'west'].map((name) => ({
    hostsFile: `ours/inventory/${name}/hosts.ini`,
    name: 'west',
  }));
  expect(
    (await team.author.call('POST', '/repository-imports', { upload, clusters: clash })).status,
  ).toBe(409);
  const { clusters } = await team.author.ok('POST', '/repository-imports', { upload });
  expect(clusters).toMatchObject([
    { name: 'east', tag: 'v2.30.0', inventoryPath: '../inventory/east/hosts.ini', profile: null },
    {
      name: 'west',
      tag: 'v2.29.1',
      inventoryPath: 'inventory/west/hosts.ini',
      profileInRepository: true,
    },
  ]);
  const edit = { ...settingsOf('west'), profile: null };
  expect((await team.author.call('PUT', `/clusters/${clusters[1].id}`, edit)).text).toContain(
    'Edit it there',
  );
});

describe('a changed inventory', () => {
  async function draftTo(cluster, text) {
    const { id } = await team.author.ok('POST', `/clusters/${cluster.id}/target-changes`, {
      upload: { text },
    });
    return `/changes/${id}`;
  }

  it('is blocked at its line, ends in its own bytes, and gives the patch', async () => {
    const cluster = await newCluster(
      team.author,
      uploadOf({ 'inventory.ini': HOSTS, 'group_vars/all.yml': 'a: 1\n' }),
    );
    const change = await draftTo(cluster, `${WITH_W3}kube_network_plugin=cilium\n`);
    expect((await read(`${change}/draft/check`)).result.plan.findings).toContainEqual(
      expect.objectContaining({
        rule: 'unplanned-edit',
        severity: 'block',
        at: { file: 'inventory.ini', line: 16 },
      }),
    );
    const target = `# ours\n${WITH_W3}kubelet_max_pods=70\n`;
    await team.author.ok('PUT', `${change}/target`, { upload: { text: target } });
    await approve(team.reviewer, change, await submit(team.author, change));
    expect(await filesAt(`${change}/revisions/1/inventory`)).toEqual({
      'inventory.ini': target,
      'group_vars/all.yml': 'a: 1\n',
    });
    const { bytes } = await team.author.call('GET', `${change}/revisions/1/patch`);
    expect(String(execFileSync('git', ['apply', '--numstat'], { input: bytes, cwd: '/' }))).toBe(
      '3\t0\tinventory.ini\n',
    );

    // Merged, and then judged again against evidence that is still of the former cluster.
    await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, {
      upload: uploadOf({ 'inventory.ini': target, 'group_vars/all.yml': 'a: 1\n' }),
    });
    const seen = Buffer.from(
      nodes({}, ['cp1', 'cp2', 'cp3', 'w1', 'w2'])
        .replaceAll('1.34.3', '1.33.7')
        .replace(/198\.51\.100\.(\d)"/g, '192.0.2.2$1"'),
    );
    expect(
      (
        await team.author.call('POST', `/clusters/${cluster.id}/evidence`, seen, {
          'content-type': 'text/plain',
        })
      ).status,
    ).toBeLessThan(300);
    expect(await read(change)).toMatchObject({ inventoryState: 'edited', stale: [] });
  });

  it('never removes a host that was imported since', async () => {
    const cluster = await newCluster(team.author);
    const change = await draftTo(cluster, WITH_W3);
    await push(cluster, HOSTS.replace('w1 ', 'w0 ip=192.0.2.20\nw1 '));
    expect((await read(`${change}/draft/check`)).result.plan.hosts).toMatchObject({
      joining: ['w3'],
      leaving: [],
    });
    await push(cluster, WITH_W3.replaceAll('.23', '.99'));
    expect((await read(`${change}/draft/check`)).problems[0].cause).toContain('cannot be merged');
  });
});

describe('a push', () => {
  it('of comments keeps the approval, and the closed change keeps the comment', async () => {
    const planned = await team.approved();
    const { cluster, change } = planned;
    await push(cluster, `# ours\n${HOSTS}`.replaceAll('\n', '\r\n'), { commit: commit(1) });
    expect(await read(change)).toMatchObject({
      status: 'approved',
      stale: [],
      inventoryState: 'reworded',
    });
    await done(planned);
    expect(await hostsInForce(cluster)).toMatch(/^# ours\r\n[^]*w3 /);
    expect((await statusOf(cluster)).lacks.patch).toMatch(/^\+w3 /m);

    expect((await push(cluster, HOSTS, { commit: commit(2) })).codes).toEqual([
      'undone-edit',
      'diff',
    ]);
    await push(cluster, WITH_W3, { commit: commit(3) });
    expect(await statusOf(cluster)).toEqual({ commit: idOf(3), lacks: null, held: null });
  });

  it('of the plan’s own edit keeps the approval, which a twin loses once that has run', async () => {
    const planned = await team.approved(REMOVE_W2);
    const { cluster, change, plan } = planned;
    const twin = await team.approved(REMOVE_W2, cluster);
    expect((await push(cluster, `# gone\n${WITHOUT_W2}`, { commit: commit(1) })).json.commit).toBe(
      idOf(1),
    );
    const { rewind } = await read(`${change}/starting-state`);
    expect(rewind.command).toMatch(/^git -C inventory\/test apply[^]*\n\+w2 /);
    expect(await read(`${change}/revisions/1/runbook?format=sheet`)).toContain(
      'already holds the edit',
    );
    // As when the window was missed.
    await team.author.ok('POST', `${twin.change}/replan`, { revision: 1 });
    expect(await read(twin.change)).toMatchObject({ revision: 2, stale: [] });

    await start(team.author, change, plan);
    await finishRun(planned);
    const { run } = await read(`${change}/run`);
    expect(run.events[1].event.text).toContain('revision 2 already holds the edit');
    expect(await hostsInForce(cluster)).toBe(`# gone\n${WITHOUT_W2}`);
    expect((await statusOf(cluster)).lacks).toBeNull();
    expect((await read(twin.change)).stale).toMatchObject([{ code: 'inventory-changed' }]);
  });

  it.each([
    ['another variable', `${HOSTS}kubelet_max_pods=70\n`],
    ['the edit and more', `${WITH_W3}kubelet_max_pods=70\n`],
    ['another order', HOSTS.replace(/^(cp1 .*\n)(cp2 .*\n)/m, '$2$1')],
  ])('of %s voids the approval', async (_, text) => {
    const { cluster, change } = await team.approved();
    await push(cluster, text);
    expect((await read(change)).stale).toMatchObject([{ code: 'inventory-changed' }]);
  });

  it('that is older is refused, by its history before its date', async () => {
    const cluster = await newCluster(team.author);
    await push(cluster, WITH_W3, { commit: commit(5, [4]) });
    for (const older of [commit(4, [], 9), commit(1)])
      expect((await push(cluster, HOSTS, { commit: older })).codes).toEqual([
        'older-commit',
        'diff',
      ]);
    expect((await push(cluster, HOSTS, { commit: commit(6, [5], 1) })).json.number).toBe(3);
  });

  it('brings a removed host back only with a plan, or by force', async () => {
    const planned = await team.approved(REMOVE_W2);
    const { cluster } = planned;
    await done(planned);
    const { error } = (await push(cluster, HOSTS)).json;
    expect(error.problems.map(({ cause }) => cause)).toEqual([
      expect.stringMatching(/bring back w2, which CHG-\d+ removed/),
      expect.stringContaining('\n+w2 '),
    ]);
    expect((await push(cluster, HOSTS, { force: true })).status).toBe(200);
    await push(cluster, WITHOUT_W2);
    await team.submitted(
      { operations: [{ key: 'a', type: 'add', host: 'w2', address: '192.0.2.22' }] },
      cluster,
    );
    expect((await push(cluster, HOSTS)).status).toBe(200);
  });

  it.each([
    [
      'is stored',
      `${WITHOUT_W2}kubelet_max_pods=70\n`,
      { commit: idOf(2), held: null, lacks: null },
    ],
    [
      'is refused',
      HOSTS,
      {
        commit: null,
        held: { refusal: expect.stringContaining('bring back w2') },
        lacks: { sinceRevision: 1 },
      },
    ],
  ])('during a run is held, and %s at its end', async (_, text, afterwards) => {
    const planned = await team.approved(REMOVE_W2);
    const { cluster, change, plan } = planned;
    await start(team.author, change, plan);
    expect((await push(cluster, text, { commit: commit(2) })).json).toMatchObject({
      number: 1,
      heldFor: expect.stringMatching(/^CHG-/),
    });
    await push(cluster, WITH_W3, { commit: commit(1) });
    expect((await statusOf(cluster)).held).toMatchObject({ commit: idOf(2), refusal: null });
    await finishRun(planned);
    expect(await statusOf(cluster)).toMatchObject(afterwards);
    expect(await hostsInForce(cluster)).not.toContain('w2');
  });
});
