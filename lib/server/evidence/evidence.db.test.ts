import { afterEach, describe, expect, it, vi } from 'vitest';
import * as z from 'zod';
import { addEvidence, collected, minutesAgo } from '@/test/server/evidence';
import { HOSTS, REPLACE_CP3, newCluster, newDraft } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { dispatch } from '../api/dispatch';
import { db } from '../db/client';
import { unseal } from '../encryption';

const team = withTeam();
afterEach(() => vi.useRealTimers());

const DEAD = { cp1: { down: true } };
const CP4 = { address: '192.0.2.14', roles: ['control-plane', 'etcd'] };
const HEALTH = (cp1: string) => `https://192.0.2.11:2379 is ${cp1}
https://192.0.2.12:2379 is healthy: successfully committed proposal: took = 2ms
https://192.0.2.13:2379 is healthy: successfully committed proposal: took = 2ms`;
const UNHEALTHY = HEALTH('unhealthy: failed to commit proposal: context deadline exceeded');

const reportOn = (cluster) => team.viewer.ok('GET', `/clusters/${cluster.id}/report`);
const post = (cluster, text, query = '') =>
  team.author.call('POST', `/clusters/${cluster.id}/evidence${query}`, Buffer.from(text), {
    'content-type': 'text/plain',
  });
const storedCount = ({ id }) => db().observation.count({ where: { clusterId: id } });
/** As after a restart, or on another instance. */
const forgetMemory = () => {
  for (const recent of globalThis.quorateRecent.values()) recent.entries.clear();
};

async function observed(text = collected()) {
  const cluster = await newCluster(team.author);
  await addEvidence(team.author, cluster, text);
  return cluster;
}

describe('adding evidence', () => {
  it('says what it read, and gives the same report from Postgres alone', async () => {
    const cluster = await newCluster(team.author);
    expect((await reportOn(cluster)).etcd.state).toBe('unknown');
    const { status, json } = await post(cluster, collected(DEAD), '?source=out.txt');
    expect(status).toBe(201);
    expect(json.read).toContainEqual(expect.objectContaining({ label: 'Nodes', count: 5 }));
    expect(json.status).toMatchObject({
      headline: '2 of 3 healthy: one more failure is an outage',
      tolerated: 0,
      stale: false,
    });

    const report = await reportOn(cluster);
    expect(report.live.incident).toMatchObject({ dead: ['cp1'], hasQuorum: true });
    forgetMemory();
    expect(await reportOn(cluster)).toEqual(report);
    const { items } = await team.viewer.ok('GET', `/clusters/${cluster.id}/evidence`);
    expect(items).toMatchObject([{ source: 'out.txt', addedBy: { name: 'Test author' } }]);
  });

  it('keeps no Secret and no pod environment, and encrypts the rest', async () => {
    const env = [{ name: 'PASSWORD', value: 'hunter2' }];
    const items = [
      { kind: 'Secret', metadata: { name: 'login' }, data: { password: 'hunter2' } },
      {
        kind: 'Pod',
        metadata: { namespace: 'shop', name: 'telltale' },
        spec: { nodeName: 'w1', containers: [{ env }] },
        status: { phase: 'Running' },
      },
    ];
    const cluster = await newCluster(team.author);
    const path = `/clusters/${cluster.id}/evidence`;
    const reply = await team.author.ok('POST', path, { apiVersion: 'v1', kind: 'List', items });
    expect(reply.read).toMatchObject([{ kind: 'pods', count: 1 }]);
    expect(JSON.stringify(reply)).not.toContain('hunter2');

    const [{ content }] = await db().observation.findMany({ where: { clusterId: cluster.id } });
    expect(Buffer.from(content).toString('latin1')).not.toContain('telltale');
    const inside = JSON.stringify(unseal(content, z.unknown()));
    expect(inside).toMatch(/^\{"format":1,.*telltale/);
    expect(inside).not.toContain('hunter2');
  });

  it('stores nothing of output that is cut short or unknown, and names the cause', async () => {
    const cluster = await newCluster(team.author);
    const cut = await post(cluster, collected().slice(0, 2500));
    expect([cut.status, cut.json.error.problems[0].cause]).toEqual([
      422,
      expect.stringMatching(/cut short/),
    ]);
    expect((await post(cluster, 'Dear diary')).text).toMatch(/Nothing here is evidence.*etcdctl/);
    expect((await post(cluster, '')).status).toBe(422);
    expect(await db().evidence.count({ where: { clusterId: cluster.id } })).toBe(0);
  });

  it.each([
    ['as it is', (text) => text.replace('cp2', 'cp\x002')],
    ['as an escape in JSON', (text) => text.replace(/("name": ?"[\w-]+)/, '$1\\u0000')],
  ])('refuses a NUL %s, and stores nothing', async (_, damage) => {
    const cluster = await newCluster(team.author);
    const { status, json } = await post(cluster, damage(collected()));
    expect([status, json.error?.problems[0].cause]).toEqual([
      422,
      expect.stringMatching(/holds a NUL/),
    ]);
    expect(await storedCount(cluster)).toBe(0);
  });

  it('reads a refused stream to its end, so that the sender gets the answer', async () => {
    const cluster = await newCluster(team.author);
    const parts = ['### run: kubectl get nodes\n', 'more\n', 'and more\n'];
    const cancel = vi.fn();
    const body = new ReadableStream({
      pull: (stream) =>
        parts.length > 0 ? stream.enqueue(Buffer.from(parts.shift())) : stream.close(),
      cancel,
    });
    const headers = { cookie: team.author.cookie, 'content-type': 'text/plain' };
    const url = `${team.author.origin}/api/v1/clusters/${cluster.id}/evidence`;
    const response = await dispatch(
      new Request(url, { method: 'POST', headers, body, duplex: 'half' }),
    );
    expect([response.status, parts, cancel.mock.calls]).toEqual([422, [], []]);
  });

  it('does not pile up when it is posted again and again, even all at once', async () => {
    const cluster = await observed(collected({}, { at: minutesAgo(30) }));
    const once = await storedCount(cluster);
    await Promise.all(
      [5, 20, 10, 5].map((minutes) =>
        addEvidence(team.author, cluster, collected({}, { at: minutesAgo(minutes) })),
      ),
    );
    expect(await storedCount(cluster)).toBe(once);
  });

  it('lets neither an old file nor a clock that is ahead hide a dead member', async () => {
    const cluster = await observed(collected({}, { at: minutesAgo(-3) }));
    await post(cluster, UNHEALTHY);
    expect((await reportOn(cluster)).etcd.state).toBe('at-risk');

    const healthy = HEALTH('healthy: successfully committed proposal: took = 2ms');
    const old = await post(cluster, healthy, `?at=${minutesAgo(90).toISOString()}`);
    expect(old.json).toMatchObject({ read: [{ outdated: true }], status: { state: 'at-risk' } });
  });

  it('keeps what a later, smaller output does not say again', async () => {
    const cluster = await observed(collected({}, { at: minutesAgo(5) }));
    await post(cluster, UNHEALTHY.split('\n')[0]);
    await post(cluster, 'NAME STATUS ROLES AGE VERSION\nw1 NotReady <none> 9d v1.33.7\n');
    forgetMemory();
    const { etcd, live } = await reportOn(cluster);
    expect(etcd.members.map(({ health }) => health)).toEqual(['unhealthy', 'healthy', 'healthy']);
    expect(live.machines.slice(3).map(({ node }) => [node.state, node.addresses])).toEqual([
      ['not-ready', ['192.0.2.21']],
      ['ready', ['192.0.2.22']],
    ]);
  });
});

describe("another cluster's evidence", () => {
  it('is refused by its etcd ID, until the earlier evidence is forgotten', async () => {
    const cluster = await observed();
    const before = await reportOn(cluster);
    const foreign = collected(DEAD, { name: 'restored' });
    expect((await post(cluster, foreign)).text).toContain(`another cluster`);
    expect(await reportOn(cluster)).toEqual(before);

    await team.author.ok('DELETE', `/clusters/${cluster.id}/evidence`);
    expect((await reportOn(cluster)).etcd).toMatchObject({ state: 'unknown', clusterId: null });
    expect((await post(cluster, foreign)).status).toBe(201);
  });

  it.each([
    [
      'Nodes',
      'NAME STATUS ROLES AGE VERSION\nother1 Ready control-plane 9d v1.33.7\nother2 Ready <none> 9d v1.33.7\n',
    ],
    [
      'etcd member list',
      '8e9e05c52164694d, started, etcd1, https://203.0.113.1:2380, https://203.0.113.1:2379, false\n',
    ],
  ])('is refused where it has no ID, and its %s matches no host', async (what, text) => {
    expect((await post(await observed(), text)).text).toContain(
      `no host of the inventory matches the ${what}`,
    );
  });
});

describe("another cluster's evidence, given first,", () => {
  const theirs = collected({}, { name: 'theirs' }).replaceAll('192.0.2.', '203.0.113.');
  const lineOf = (start) => theirs.split('\n').find((line) => start.test(line));
  const history = async ({ id }) =>
    (await team.viewer.ok('GET', `/clusters/${id}/etcd-events`)).items;

  it('is refused, leaves no trace, and does not keep the true output out', async () => {
    const cluster = await newCluster(team.author);
    const refused = await post(cluster, theirs);
    expect([refused.status, refused.text]).toEqual([422, expect.stringContaining('203.0.113.11')]);
    expect((await reportOn(cluster)).etcd).toMatchObject({ state: 'unknown', clusterId: null });
    expect([await storedCount(cluster), await history(cluster)]).toEqual([0, []]);
    expect((await post(cluster, collected())).json.status.state).toBe('healthy');
  });

  it('is never green where the inventory has no addresses, and gives way to the true', async () => {
    const cluster = await newCluster(team.author);
    const text = HOSTS.replace(/ ansible_host=.*/g, '');
    await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, { upload: { text } });
    const unproven = await post(cluster, `${lineOf(/"members"/)}\n${lineOf(/"health"/)}`);
    expect([unproven.json.status.state, await history(cluster)]).toEqual(['unknown', []]);

    expect((await post(cluster, collected())).json.status.state).toBe('healthy');
    forgetMemory();
    expect((await reportOn(cluster)).etcd.state).toBe('healthy');
    expect((await history(cluster)).map(({ host }) => host)).not.toContain(null);
  });
});

describe('a newer look', () => {
  it.each([
    ['that failed', 'Error: context deadline exceeded'],
    ['at a loopback endpoint', '127.0.0.1:2379 is unhealthy: failed to commit proposal'],
  ])('%s cancels health, also after one member is seen again', async (_, text) => {
    const cluster = await observed(collected({}, { at: minutesAgo(5) }));
    expect((await post(cluster, text)).json.status).toMatchObject({
      state: 'unknown',
      tolerated: null,
    });
    await post(cluster, HEALTH('healthy').split('\n')[0]);
    forgetMemory();
    const { etcd } = await reportOn(cluster);
    expect(etcd.members.map(({ health }) => health)).toEqual(['healthy', 'unknown', 'unknown']);
  });

  it('that fails again and again does not pile up', async () => {
    const cluster = await observed();
    const once = await storedCount(cluster);
    for (let round = 0; round < 4; round++) await post(cluster, 'Error: context deadline exceeded');
    expect(await storedCount(cluster)).toBeLessThanOrEqual(once + 1);
    await post(cluster, collected());
    expect(await storedCount(cluster)).toBe(once);
  });
});

describe('etcd membership', () => {
  it('is stored with each join, failure and departure, and with exact IDs', async () => {
    const cluster = await observed(collected({}, { at: minutesAgo(9) }));
    await post(cluster, collected({}, { at: minutesAgo(8) }));
    await post(cluster, collected(DEAD, { at: minutesAgo(7) }));
    await post(cluster, collected({ cp1: null, cp4: CP4 }));

    const { items } = await team.viewer.ok('GET', `/clusters/${cluster.id}/etcd-events`);
    expect(
      items.toReversed().map(({ host, peerUrl, kind }) => `${host ?? peerUrl} ${kind}`),
    ).toEqual([
      ...['cp1', 'cp2', 'cp3'].flatMap((host) => [`${host} listed`, `${host} healthy`]),
      'cp1 unhealthy',
      'cp1 gone',
      'https://192.0.2.14:2380 joined',
      'https://192.0.2.14:2380 healthy',
    ]);
    const firstId = BigInt(/"ID":(\d+)/.exec(collected())[1]).toString(16);
    expect(items.at(-1).memberId).toBe(firstId);
  });
});

describe('plans', () => {
  const check = async (change) =>
    (await team.author.ok('GET', `${change}/draft/check`)).result.plan;
  const rules = ({ findings }) => findings.map(({ rule }) => rule);

  it('take the order of a replacement from the health that was seen', async () => {
    const cluster = await observed();
    const change = await newDraft(team.author, cluster, { operations: [REPLACE_CP3] });
    const mostVoters = async () =>
      Math.max(...(await check(change)).timeline.map(({ voters }) => voters.length));
    expect(await mostVoters()).toBe(4);
    await post(cluster, collected({ cp3: { down: true } }));
    expect(await mostVoters()).toBe(3);
  });

  it('keep their digest as time passes, until the evidence is too old', async () => {
    const change = await newDraft(team.author, await observed(), { operations: [REPLACE_CP3] });
    const first = await check(change);
    vi.useFakeTimers({ toFake: ['Date'], now: minutesAgo(-50) });
    forgetMemory();
    expect((await check(change)).digest).toBe(first.digest);
    expect(rules(first)).not.toContain('evidence-stale');
    vi.setSystemTime(minutesAgo(-20));
    expect(rules(await check(change))).toContain('evidence-stale');
  });

  it('of a pasted procedure are judged against the evidence too', async () => {
    const cluster = await observed(collected({ w2: { node: 'w2.example.com' } }));
    const shell = 'ansible-playbook -i inventory/test/inventory.ini -b remove-node.yml -e node=w2';
    const { plan } = await team.author.ok('POST', `/clusters/${cluster.id}/procedure-checks`, {
      parts: [{ shell }],
    });
    expect(rules(plan)).toContain('node-name');
  });

  it.each([
    ['dead-member', 'cp1', DEAD, 'Rebuild cp1'],
    ['unjoined-node', 'w2', { w2: null }, 'Join w2'],
    ['node-name', 'w1', { w1: { node: 'w1.example.com' } }, 'Give w1 the name of its Node'],
    [
      'forgotten-member',
      '192.0.2.14',
      { cp4: { ...CP4, down: true, node: null } },
      'Match etcd to the inventory: remove 192.0.2.14',
    ],
  ])(
    'are opened by the fix for a %s, and nothing blocks them',
    async (type, subject, faults, title) => {
      const cluster = await observed(collected(faults));
      const fix = () =>
        team.author.call('POST', `/clusters/${cluster.id}/fixes`, { type, subject });
      const plan = await check(`/changes/${(await fix()).json.id}`);
      expect([plan.title, plan.findings.filter(({ severity }) => severity === 'block')]).toEqual([
        title,
        [],
      ]);
      await post(cluster, collected());
      expect((await fix()).status).toBe(409);
    },
  );
});

describe('when the inventory moves', () => {
  it('an import that disagrees with the evidence is drift', async () => {
    const cluster = await observed();
    const text = HOSTS.replace(/^w2 .*\n/m, '');
    await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, { upload: { text } });
    expect((await reportOn(cluster)).live.drift).toMatchObject([
      { type: 'forgotten-node', subject: 'w2' },
    ]);
  });

  it('a change that is done leaves no false drift, and only what it outdated is dropped', async () => {
    const { cluster, change, plan } = await team.approved({}, await observed());
    await team.author.ok('POST', `${change}/done`, { digest: plan.digest });
    const { etcd, live } = await reportOn(cluster);
    expect(live.drift).toEqual([]);
    expect(live.machines.at(-1)).toMatchObject({ host: 'w3', node: 'unseen' });
    expect(etcd.state).toBe('healthy');
  });
});
