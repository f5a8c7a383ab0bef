// The built server, with its real workers.
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { draftSchema } from '@/lib/contract/draft';
import { aliasLevels, hostsFileOf } from '@/test/large-inputs';
import { accountOf, Client } from '@/test/server/client';
import { emptyDatabase, sql } from '@/test/server/database';
import { hoursAhead, newCluster, newDraft, submit } from '@/test/server/scenario';
import { serve, temporaryFolder } from '@/test/server/serve';
import { countingRelay, statementsOf } from '@/test/server/statements';
import { seal } from '../encryption';

const [folder, secret] = [temporaryFolder(), randomBytes(32).toString('hex')];
let server, relay, admin: Client, viewer: Client, cluster;

beforeAll(async () => {
  vi.stubEnv('QUORATE_SECRET', secret);
  relay = await countingRelay(await emptyDatabase());
  server = await serve(['--data-dir', folder], { DATABASE_URL: relay.url, QUORATE_SECRET: secret });
  admin = new Client(server.origin);
  await admin.ok('POST', '/setup', accountOf('admin'));
  viewer = await admin.addUser('viewer');
  cluster = await newCluster(admin);
});

afterAll(async () => {
  vi.unstubAllEnvs();
  await server.stop();
  relay.close();
  rmSync(folder, { recursive: true });
});

async function page(path: string, reader = viewer): Promise<string> {
  const response = await fetch(server.origin + path, { headers: { cookie: reader.cookie } });
  expect(response.status).toBe(200);
  return response.text();
}

const lists = Array.from({ length: 60 }, (_, index) => ({
  key: `list${index}`,
  type: 'add-list',
  list: `n${index}-[1:49000]`,
}));

test.each([
  [[{ key: 'a', type: 'add', host: 'n[1:200]', vars: aliasLevels(6) }], 'limit of 2,000 values'],
  [lists, 'limit of 500,000 lines'],
  [[{ key: 'a', type: 'add', host: `${'n'.repeat(200)}[1:10000]` }], 'limit of 20 MB for one plan'],
])(
  'a stored draft that stands for too much names the limit to a viewer: %#',
  async (operations, limit) => {
    const change = await newDraft(admin, cluster);
    const stored = seal({ format: 2, draft: draftSchema.parse({ operations }), secrets: {} });
    const id = change.split('/').at(-1);
    await sql(relay.url, 'UPDATE "Change" SET draft = $1 WHERE id = $2', [Buffer.from(stored), id]);

    const { result, problems } = await viewer.ok('GET', `${change}/draft/check`);
    expect([result, problems[0].cause]).toEqual([null, expect.stringContaining(limit)]);
    expect(await page(change)).toContain('A change');
    expect((await admin.ok('GET', `${change}/draft`)).draft.operations).toHaveLength(
      operations.length,
    );
  },
);

test('sixty long lists are not saved', async () => {
  const path = `/clusters/${cluster.id}/changes`;
  const { status, text } = await admin.call('POST', path, { operations: lists });
  expect([status, text]).toEqual([422, expect.stringContaining('limit of 500,000 lines')]);
});

test('a change page makes at most 15 queries, with a window and evidence', async () => {
  const change = await newDraft(admin, cluster, { window: hoursAhead(1, 5) });
  await submit(admin, change);
  const text = 'NAME STATUS ROLES AGE VERSION\nw1 Ready <none> 1d v1.33.7\n';
  await admin.ok('POST', `/clusters/${cluster.id}/evidence`, { text });

  const statements = await statementsOf(relay, () => page(change));
  expect(statements).toBeGreaterThan(3);
  expect(statements).toBeLessThanOrEqual(15);
});

test('49,000 hosts are imported with progress, while others are served', async () => {
  const imported = newCluster(admin, { text: hostsFileOf(49_000) });
  const stages = async () => (await admin.ok('GET', '/progress')).stages;
  await expect.poll(stages, { timeout: 120_000 }).toContainEqual(expect.stringContaining('49,003'));
  expect(await viewer.ok('GET', '/progress')).toEqual({ stages: [] });
  expect(await page(`/clusters/${cluster.id}`)).toContain('cp1');

  const { items } = await admin.ok('GET', `/clusters/${(await imported).id}/revisions`);
  expect(items[0].hostCount).toBe(49_003);
});

test.each([
  [
    'many hosts',
    { operations: [{ key: 'a', type: 'add', host: 'n[1:5000]', address: '10.0.0.1' }] },
  ],
  [
    'many steps',
    {
      steps: Array.from({ length: 2000 }, (_, n) => ({
        key: `s${n}`,
        type: 'manual',
        title: 'Look',
      })),
    },
  ],
])('the server renders no element for each of a change’s %s', async (_, draft) => {
  const elementsOn = async (path, reader = viewer) =>
    (await page(path, reader)).match(/<[a-z]/g).length;
  const change = await newDraft(admin, await newCluster(admin), { operations: [], ...draft });
  expect(await elementsOn(change)).toBeLessThan(2000);
  const { digest } = await submit(admin, change);
  expect(await elementsOn(change)).toBeLessThan(2000);
  await admin.ok('POST', `${change}/run`, { digest, breakGlassReason: 'A test' });
  expect(await elementsOn(`${change}/run`, admin)).toBeLessThan(2000);
});
