import { createHmac } from 'node:crypto';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { behindProxy } from '@/test/server/proxy';
import { startReceiver } from '@/test/server/receiver';
import { newCluster } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { audit } from '../audit';
import { db } from '../db/client';
import { RETRY_SECONDS, deliverDue } from './courier';

const team = withTeam();
let receiver;

beforeEach(async () => {
  receiver = await startReceiver();
});
afterEach(async () => {
  receiver.stop();
  vi.unstubAllEnvs();
  await db().webhook.updateMany({ data: { removedAt: new Date() } });
});

async function addWebhook(settings = {}) {
  const request = { name: 'Chat', url: `${receiver.origin}/T0/private-path`, ...settings };
  const webhook = await team.admin.ok('POST', '/webhooks', request);
  const log = `/webhooks/${webhook.id}/deliveries`;
  return { ...webhook, log, latest: async () => (await team.admin.ok('GET', log)).items[0] };
}

const bodies = () => receiver.calls.map(({ body }) => JSON.parse(body));

async function deliverLater() {
  await db().webhookDelivery.updateMany({ data: { nextAttemptAt: new Date(0) } });
  await deliverDue();
}

it('sends signed events in order, and shows neither its secret nor its path again', async () => {
  vi.stubEnv('QUORATE_URL', 'https://quorate.example.com');
  const webhook = await addWebhook();
  const { cluster, change } = await team.approved();
  await deliverDue();

  expect(bodies()).toMatchObject([
    {
      type: 'change.submitted',
      data: { cluster: { name: cluster.name }, url: `https://quorate.example.com${change}` },
    },
    { type: 'change.approved', data: { actor: { name: 'Test reviewer' } } },
  ]);
  const key = Buffer.from(webhook.secret.replace('whsec_', ''), 'base64');
  for (const { path, headers, body } of receiver.calls) {
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    const signature = createHmac('sha256', key).update(signed).digest('base64');
    expect([path, headers['webhook-signature']]).toEqual(['/T0/private-path', `v1,${signature}`]);
  }
  expect(await webhook.latest()).toMatchObject({ status: 'delivered', lastResult: 'HTTP 200' });
  for (const path of ['/webhooks', webhook.log, '/audit-events']) {
    expect((await team.admin.call('GET', path)).text).not.toMatch(/private-path|whsec_|own words/);
  }
});

it('keeps to its cluster and events, and lets no title call a Slack channel', async () => {
  const cluster = await newCluster(team.author, undefined, 'staging');
  await addWebhook({ format: 'slack', clusterId: cluster.id, events: ['change.approved'] });
  await team.approved();
  await team.approved({ title: '<!channel> & co' }, cluster);
  await deliverDue();
  expect(bodies()).toEqual([
    {
      text: expect.stringMatching(
        /^Approval given, 1 of 1: CHG-\d+ &lt;!channel&gt; &amp; co on staging \(Test reviewer\)$/,
      ),
    },
  ]);
});

it('announces nothing that was rolled back, and each event once and in order among several instances', async () => {
  await addWebhook();
  const undone = db().$transaction(async (tx) => {
    await audit(tx, null, 'run.failed', {});
    throw new Error('rolled back');
  });
  await expect(undone).rejects.toThrow('rolled back');
  for (let n = 0; n < 12; n++) await audit(db(), null, 'run.started', {}, { n });
  await Promise.all([deliverDue(), deliverDue(), deliverDue()]);
  expect(bodies().map(({ data }) => data.detail.n)).toEqual([...Array(12).keys()]);
});

it('waits between tries, gives up, and tries again by hand, always with one ID', async () => {
  const webhook = await addWebhook();
  receiver.status = 500;
  const { id } = await team.admin.ok('POST', webhook.log);
  await deliverDue();
  const waiting = await webhook.latest();
  expect(waiting).toMatchObject({ status: 'pending', lastResult: 'HTTP 500' });
  expect(
    Date.parse(waiting.nextAttemptAt) - Date.parse(waiting.lastAttemptAt),
  ).toBeGreaterThanOrEqual(9_999);

  for (let n = 0; n < RETRY_SECONDS.length + 2; n++) await deliverLater();
  expect(await webhook.latest()).toMatchObject({
    status: 'failed',
    attempts: 8,
    nextAttemptAt: null,
  });

  receiver.status = 204;
  await team.admin.ok('POST', `${webhook.log}/${id}/retry`);
  await deliverLater();
  expect((await webhook.latest()).status).toBe('delivered');
  expect(receiver.calls.map(({ headers }) => headers['webhook-id'])).toEqual(Array(9).fill(id));
  expect((await team.admin.call('POST', `${webhook.log}/${id}/retry`)).status).toBe(409);
});

it('holds a backlog behind its oldest delivery, and sends it in order on the next event', async () => {
  const webhook = await addWebhook();
  const announce = async (n) => {
    await audit(db(), null, 'run.started', {}, { n });
    await deliverDue();
  };
  const sent = () => bodies().map(({ data }) => data.detail.n);
  receiver.status = 503;
  for (const n of [1, 2, 3]) await announce(n);
  await deliverDue();
  expect(sent()).toEqual([1, 1, 1]);
  expect((await team.admin.ok('GET', `/webhooks/${webhook.id}`)).waiting).toBe(3);
  expect((await team.admin.ok('GET', webhook.log)).items).toMatchObject([
    { status: 'pending', attempts: 0, lastResult: null },
    { status: 'pending', attempts: 0, lastResult: null },
    { status: 'pending', attempts: 1, lastResult: 'HTTP 503' },
  ]);

  receiver.status = 200;
  await announce(4);
  expect(sent().slice(3)).toEqual([1, 2, 3, 4]);
  expect((await team.admin.ok('GET', `/webhooks/${webhook.id}`)).waiting).toBe(0);
});

it('uses up no try for "Try now", and keeps to the schedule', async () => {
  const webhook = await addWebhook();
  receiver.status = 500;
  const { id } = await team.admin.ok('POST', webhook.log);
  await deliverLater();
  await deliverLater();
  const { nextAttemptAt } = await webhook.latest();
  for (let n = 0; n < 10; n++) {
    await team.admin.ok('POST', `${webhook.log}/${id}/retry`);
    await deliverDue();
  }
  expect(receiver.calls).toHaveLength(12);
  expect(await webhook.latest()).toMatchObject({ status: 'pending', attempts: 2, nextAttemptAt });
});

it('takes over from an instance that died while sending, and not before its time', async () => {
  const webhook = await addWebhook();
  const { id } = await team.admin.ok('POST', webhook.log);
  for (const [seconds, calls] of [
    [60, 0],
    [-1, 1],
  ]) {
    const sendingUntil = new Date(Date.now() + seconds * 1000);
    await db().webhookDelivery.update({ where: { id }, data: { sendingUntil } });
    await deliverDue();
    expect(receiver.calls).toHaveLength(calls);
  }
});

it('goes through the proxy', async () => {
  const asked = await behindProxy();
  const webhook = await addWebhook();
  await team.admin.ok('POST', webhook.log);
  await deliverDue();
  expect(asked).toEqual([`POST ${receiver.origin}/T0/private-path`]);
  expect((await webhook.latest()).status).toBe('delivered');
});

it('follows no redirect, and names a receiver that is away', async () => {
  const webhook = await addWebhook();
  receiver.status = 307;
  await team.admin.ok('POST', webhook.log);
  await deliverLater();
  expect([receiver.calls.length, (await webhook.latest()).lastResult]).toEqual([1, 'HTTP 307']);

  receiver.stop();
  await deliverLater();
  expect((await webhook.latest()).lastResult).toMatch(/^No connection \(\w+\)$/);
});

it('sends nothing once it is removed', async () => {
  const webhook = await addWebhook();
  await team.admin.ok('POST', webhook.log);
  await team.admin.ok('DELETE', `/webhooks/${webhook.id}`);
  await deliverLater();
  expect(receiver.calls).toEqual([]);
});

it.each([
  'hooks.example.com',
  'ftp://example.com',
  'https://',
  'https://user:password@example.com',
])('refuses the address %s', async (url) => {
  expect((await team.admin.call('POST', '/webhooks', { name: 'Bad', url })).status).toBe(422);
});

it('stores a resent webhook once, and none for a removed cluster', async () => {
  const request = { name: 'Chat', url: receiver.origin };
  const replies = await Promise.all(
    [1, 2].map(() => team.admin.call('POST', '/webhooks', request)),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409]);

  const [erased, archived] = [await newCluster(team.author), (await team.submitted()).cluster];
  const statuses = [];
  for (const { id } of [erased, archived]) {
    await team.admin.ok('DELETE', `/clusters/${id}`);
    statuses.push(
      (await team.admin.call('POST', '/webhooks', { ...request, clusterId: id })).status,
    );
  }
  expect(statuses).toEqual([404, 409]);
});
