// The demo is made by the same commands as real data, so it cannot show what the product would not.
import type { DemoRole, User } from '@/lib/contract/accounts';
import { draftSchema, type Draft } from '@/lib/contract/draft';
import { USER, createUser } from '../accounts/users';
import { getPlan } from '../changes/plans';
import { submitChange } from '../changes/submit';
import { cancelChange, completeChange, decide } from '../changes/transitions';
import { createCluster } from '../clusters/commands';
import { db } from '../db/client';
import { createChange } from '../drafts/saving';
import { demoCredentials } from './accounts';
import { DEMO_CHANGES, type DemoChange } from './changes';
import { collectDemoEvidence, refreshDemoEvidence } from './evidence';
import { DEMO_CLUSTERS, type DemoCluster } from './inventories';

const DAY_MS = 24 * 60 * 60 * 1000;
const SEEDED = { key: 'demo-seeded', value: 'yes' };

type People = Record<DemoRole, User>;

async function ensureUser(role: DemoRole, admin: User | null): Promise<User> {
  const credentials = demoCredentials(role);
  const existing = await db().user.findUnique({
    where: { email: credentials.email },
    select: USER,
  });
  return existing ?? createUser(admin, { name: `Demo ${role}`, role, ...credentials });
}

async function ensureCluster(author: User, { name, tag, files }: DemoCluster): Promise<string> {
  const existing = await db().cluster.findFirst({ where: { name } });
  if (existing) return existing.id;
  const encoded = Object.entries(files).map(([path, text]) => ({
    path,
    base64: Buffer.from(text).toString('base64'),
  }));
  const inventoryPath = `inventory/${name}/${encoded[0]?.path}`;
  return createCluster(author, {
    name,
    tag,
    treatAs: null,
    inventoryPath,
    upload: { files: encoded },
  });
}

function eveningWindow(inDays: number): Draft['window'] {
  const day = new Date(Date.now() + inDays * DAY_MS).toISOString().slice(0, 10);
  return { start: `${day}T19:00`, end: `${day}T23:30`, timeZone: 'Europe/Berlin' };
}

async function seedChange({ author, reviewer }: People, demo: DemoChange): Promise<void> {
  const { status, comment = '' } = demo;
  const window = demo.inDays === undefined ? undefined : eveningWindow(demo.inDays);
  const draft = draftSchema.parse({ ...demo.draft, window });
  if (await db().change.findFirst({ where: { title: draft.title } })) return;

  const clusterId = await ensureCluster(author, demo.cluster);
  const id = await createChange(author, clusterId, draft);
  if (status === 'draft') return;
  await submitChange(author, id, { version: 1 });
  if (status === 'in-review') return;
  if (status === 'cancelled') return cancelChange(author, id);

  const { digest, findings } = await getPlan(id, '1');
  const acknowledgements = findings
    .filter(({ severity }) => severity === 'acknowledge')
    .map((finding) => ({ finding: finding.id, reason: 'Acceptable on a staging cluster.' }));
  const kind = status === 'changes-requested' ? 'request-changes' : 'approve';
  await decide(reviewer, id, { kind, digest, comment, acknowledgements });
  if (status !== 'done') return;
  await completeChange(author, id, digest);
  await collectDemoEvidence(author, clusterId, demo.cluster);
}

/** Seeds a data folder once, going on after an interrupted start. Later starts renew its evidence. */
export async function seedDemo(): Promise<void> {
  const admin = await ensureUser('admin', null);
  const people = {
    admin,
    author: await ensureUser('author', admin),
    reviewer: await ensureUser('reviewer', admin),
  };
  if (!(await db().setting.findUnique({ where: { key: SEEDED.key } }))) {
    for (const cluster of DEMO_CLUSTERS) await ensureCluster(people.author, cluster);
    await refreshDemoEvidence(people.author);
    for (const change of DEMO_CHANGES) await seedChange(people, change);
    await db().setting.create({ data: SEEDED });
  } else await refreshDemoEvidence(people.author);
}
