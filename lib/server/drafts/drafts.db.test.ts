import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { sql } from '@/test/server/database';
import {
  ADD_WORKER,
  HOSTS,
  approvalOf,
  newCluster,
  newDraft,
  submit,
  uploadOf,
} from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const draftOn = async (draft = {}) => newDraft(team.author, await newCluster(team.author), draft);
const check = async (draft) => team.author.ok('GET', `${await draftOn(draft)}/draft/check`);

async function filesAt(path) {
  const { bytes } = await team.author.call('GET', path);
  return Object.values(unzipSync(new Uint8Array(bytes)))
    .map((file) => strFromU8(file))
    .join('\n');
}

it('stores a draft once when its creation is sent again', async () => {
  const path = `/clusters/${(await newCluster(team.author)).id}/changes`;
  const create = async (key) =>
    (await team.author.call('POST', path, { title: 'Twice' }, { 'Idempotency-Key': key })).json.id;
  const [first, again, other] = await Promise.all(['a', 'a', 'b'].map(create));
  expect([again === first, other === first]).toEqual([true, false]);
});

describe('saving', () => {
  it('keeps whatever is typed, and ties each problem to its field', async () => {
    const draft = {
      title: 'Half\0done',
      window: { start: '2027-03-28T02:30', end: '2027-03-28T05:00', timeZone: 'Europe/Berlin' },
      operations: [
        { ...ADD_WORKER, vars: 'a: [1' },
        { key: 'blank', type: 'remove', host: '' },
      ],
    };
    const change = await draftOn(draft);
    expect((await team.author.ok('GET', `${change}/draft`)).draft).toMatchObject(draft);

    const { problems, result } = await team.author.ok('GET', `${change}/draft/check`);
    expect([problems.map(({ field }) => field), result]).toEqual([
      ['add', 'blank', 'window'],
      null,
    ]);
    expect((await team.author.call('POST', `${change}/submit`, { version: 1 })).status).toBe(422);
  });

  it('lets one of two simultaneous editors through, and tells the other', async () => {
    const change = await draftOn();
    const save = (writer) =>
      team.author.call('PUT', `${change}/draft`, { version: 1, writer, draft: { title: writer } });
    const writers = ['first tab', 'second tab'];
    const replies = await Promise.all(writers.map(save));
    expect(replies.map(({ json }) => json.error?.code).sort()).toEqual([
      'version-conflict',
      undefined,
    ]);

    const winner = writers[replies.findIndex(({ status }) => status === 200)];
    expect((await team.author.ok('GET', `${change}/draft`)).draft.title).toBe(winner);
    // The winner may never have got its reply.
    expect((await save(winner)).json).toEqual({ version: 3 });
  });
});

describe('checking', () => {
  it('shows findings before there is a title', async () => {
    const { problems, result } = await check({
      title: '',
      operations: [{ ...ADD_WORKER, roles: ['etcd'] }],
    });
    expect(problems.map(({ field }) => field)).toEqual(['title']);
    expect(result.plan.verdict).toBe('blocked');
  });

  it.each([
    { key: 'bad', type: 'add', host: 'w4; reboot' },
    { key: 'bad', type: 'add', host: '--limit=all' },
    { key: 'bad', type: 'add', host: 'w4', address: '192.0.2.256' },
    { key: 'bad', type: 'add', host: 'w4', taints: 'gpu' },
    { key: 'bad', type: 'add', host: 'w4', address: '192.0.2.24', vars: 'ip: 192.0.2.25' },
  ])('points at the operation %j', async (operation) => {
    const { problems, result } = await check({ operations: [ADD_WORKER, operation] });
    expect([problems.map(({ field }) => field), result]).toEqual([['bad'], null]);
  });

  it('adds a range and a list, with labels and taints set once', async () => {
    const shared = { labels: 'rack=r4', taints: 'gpu=true:NoSchedule' };
    const { result } = await check({
      operations: [
        { ...ADD_WORKER, ...shared, host: 'gpu[01:02]', address: '192.0.2.31' },
        {
          key: 'list',
          type: 'add-list',
          ...shared,
          list: 'Name;IP\ngpu08;192.0.2.38\ngpu09;192.0.2.39',
        },
      ],
    });
    expect(result.plan.hosts.joining).toEqual(['gpu01', 'gpu02', 'gpu08', 'gpu09']);
    const patches = result.plan.steps.map(({ patch }) => patch).join('');
    expect(patches).toContain('192.0.2.32');
    expect(patches.match(/^\+.*gpu=true:NoSchedule/gm)).toHaveLength(4);
  });

  it('judges a list of steps, and says which generated ones it leaves out', async () => {
    const generated = (await check({})).result.plan.steps;
    const facts = generated.find(({ argv }) => argv?.includes('playbooks/facts.yml'));
    const kept = generated
      .filter((step) => step !== facts)
      .map(({ id }) => ({ key: id, type: 'generated', id }));
    const own = { key: 'own', type: 'run', run: 'kubectl get nodes' };

    const { result, omittedSteps, ownStepIds, generatedOrder } = await check({
      steps: [own, ...kept],
    });
    expect(result.plan.findings.map(({ rule }) => rule)).toContain('facts-before-limit');
    expect(omittedSteps.map(({ id }) => id)).toEqual([facts.id]);
    expect(generatedOrder).toEqual(generated.map(({ id }) => id));
    expect(ownStepIds).toEqual({ own: result.plan.steps[0].id });
  });
});

describe('secrets', () => {
  const SECRET = /hunter2-\w+/g;
  const hosts = HOSTS.replace('ip=192.0.2.22', 'ip=192.0.2.22 ansible_password=hunter2-inline');
  const upload = uploadOf({
    'hosts.ini': hosts,
    'group_vars/all.yml': 'registry_token: hunter2-group\n',
  });

  it('are in no reply and no table, and only an audited download returns them', async () => {
    const cluster = await newCluster(team.author, upload);
    const change = await newDraft(team.author, cluster, {
      operations: [
        { ...ADD_WORKER, vars: 'ansible_become_password: hunter2-typed' },
        {
          key: 'list',
          type: 'add-list',
          list: 'name,ip,ansible_password\nw4,192.0.2.24,hunter2-listed',
        },
      ],
    });
    // The editor sends back the tokens that it was given.
    await team.author.ok('PUT', `${change}/draft`, await team.author.ok('GET', `${change}/draft`));
    const replies = [await team.author.call('GET', `${change}/draft/check`)];
    const plan = await submit(team.author, change);
    await team.reviewer.ok('POST', `${change}/decisions`, approvalOf(plan));
    await team.author.ok('POST', `${change}/done`, { digest: plan.digest });

    const ofCluster = ['report', 'hosts-file', 'variables?host=w3', 'revisions/2'];
    const ofChange = [
      'draft',
      'events',
      'revisions/1/plan',
      'revisions/1/runbook',
      'revisions/1/runbook?format=markdown',
    ];
    for (const path of ofCluster)
      replies.push(await team.author.call('GET', `/clusters/${cluster.id}/${path}`));
    for (const path of ofChange) replies.push(await team.author.call('GET', `${change}/${path}`));
    replies.push(
      await team.author.call('POST', '/import-previews', {
        upload,
        tag: 'v2.30.0',
        cluster: cluster.id,
      }),
    );
    for (const { status, text } of replies)
      expect([status, text.match(SECRET)]).toEqual([200, null]);

    const url = process.env.DATABASE_URL;
    for (const { tablename } of await sql(
      url,
      "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
    )) {
      const cells = (await sql(url, `SELECT * FROM "${tablename}"`)).flatMap(Object.values);
      const text = cells.map((cell) =>
        Buffer.isBuffer(cell) ? cell.toString() : JSON.stringify(cell),
      );
      expect(text.join().match(SECRET), tablename).toBeNull();
    }

    const downloaded = await filesAt(`/clusters/${cluster.id}/revisions/2/files`);
    expect(downloaded.match(SECRET).sort()).toEqual([
      'hunter2-group',
      'hunter2-inline',
      'hunter2-listed',
      'hunter2-typed',
    ]);
    const [newest] = (await team.admin.ok('GET', '/audit-events')).items;
    expect(newest).toMatchObject({
      action: 'inventory.downloaded',
      actor: { name: 'Test author' },
    });
  });

  it("survive the author's own edit of the hosts file", async () => {
    const cluster = await newCluster(team.author, upload);
    const { text } = await team.author.ok('GET', `/clusters/${cluster.id}/hosts-file`);
    const steps = [{ key: 'edit', type: 'hosts', hosts: text.replace('w2 ', 'w2 rack=r2 ') }];
    const change = await newDraft(team.author, cluster, { operations: [], steps });
    expect(await filesAt(`${change}/revisions/draft/inventory`)).toContain(
      hosts.replace('w2 ', 'w2 rack=r2 '),
    );
  });

  it('keep their Vault tag on the way into the inventory', async () => {
    const vars = 'ansible_password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  61626364\n';
    const change = await draftOn({ operations: [{ ...ADD_WORKER, vars }] });
    expect(await filesAt(`${change}/revisions/draft/inventory`)).toMatch(/!vault[^]*61626364/);
  });

  it('are asked for again where a token comes from another draft', async () => {
    const operations = [{ ...ADD_WORKER, vars: 'ansible_password: <secret:0123456789ab>' }];
    expect((await check({ operations })).problems).toMatchObject([
      { field: 'add', cause: expect.stringContaining('Type it again') },
    ]);
  });
});
