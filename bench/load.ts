// Many people at once on a long history, and whether the lists grow with that history.
import type { DraftCheck } from '@/lib/contract/changes';
import { withConnection } from '@/lib/server/db/connection';
import { addressOf, FIRST_FREE_ADDRESS } from './clusters';
import { PASSWORD, Visitor, withDashboard, type Dashboard } from './dashboard';
import { percentile, type Result } from './measure';

const [CLUSTERS, PLANS, USERS, VISITS] = [200, 10_000, 50, 4];
const LISTS = ['/clusters', '/changes', '/inbox', '/calendar', '/audit'];

async function submitChange(author: Visitor, cluster: string, serial: number): Promise<string> {
  const address = addressOf(FIRST_FREE_ADDRESS + serial);
  const draft = {
    title: 'Add a worker',
    operations: [{ key: 'a', type: 'add', host: 'new1', address }],
  };
  const change = `/changes/${(await author.api('POST', `/clusters/${cluster}/changes`, draft)).id}`;
  const { version } = await author.api<DraftCheck>('GET', `${change}/draft/check`);
  await author.api('POST', `${change}/submit`, { version });
  return change;
}

/** Copies each cluster's first change and its plan, as closed changes, until there are `total`. */
async function growHistory({ databaseUrl }: Dashboard, total: number): Promise<void> {
  await withConnection(databaseUrl, (client) =>
    client.query(`
      CREATE TEMPORARY TABLE copies AS
        SELECT gen_random_uuid()::text AS id, c.id AS original FROM "Change" c,
          generate_series(1, (${total} - (SELECT count(*) FROM "Change")) / ${CLUSTERS})
        WHERE c.number <= ${CLUSTERS};
      INSERT INTO "Change" (id, "clusterId", title, status, "authorId", draft, revision, "updatedAt")
        SELECT copies.id, "clusterId", title, 'cancelled', "authorId", draft, revision, now()
        FROM copies JOIN "Change" c ON c.id = original;
      INSERT INTO "PlanRevision"
        SELECT (jsonb_populate_record(p, jsonb_build_object('id', copies.id, 'changeId', copies.id))).*
        FROM copies JOIN "PlanRevision" p ON p."changeId" = original;
      INSERT INTO "AuditEvent" ("actorId", action, "clusterId", "changeId", detail)
        SELECT "authorId", 'change.cancelled', "clusterId", id, '{}' FROM copies JOIN "Change" USING (id);
      ANALYZE`),
  );
}

/** The fewest of three tries, as the server also looks at its outbox once a second. */
async function listCosts({ admin, counter }: Dashboard): Promise<[number, number][]> {
  const costs: [number, number][] = [];
  for (const path of LISTS) {
    let [statements, bytes] = [Infinity, 0];
    for (let attempt = 0; attempt < 3; attempt++) {
      counter.statements = 0;
      bytes = Buffer.byteLength(await admin.request(path));
      statements = Math.min(statements, counter.statements);
    }
    costs.push([statements, bytes]);
  }
  return costs;
}

function listResults(short: [number, number][], long: [number, number][]): Result[] {
  const kilobytes = (bytes: number): string => (bytes / 1024).toFixed(1);
  return LISTS.map((path, index) => {
    const [before, after] = [short[index]!, long[index]!];
    return {
      what: `The page ${path}, 1,000 to 10,000 plans`,
      measured: `${before[0]} to ${after[0]} queries, ${kilobytes(before[1])} to ${kilobytes(after[1])} kB`,
      // Change numbers gain a digit.
      target: 'no more queries, size within 1%',
      met: after[0] <= before[0] && after[1] <= before[1] * 1.01,
    };
  });
}

async function signIn({ admin }: Dashboard, serial: number): Promise<Visitor> {
  const credentials = { email: `author${serial}@example.com`, password: PASSWORD };
  await admin.api('POST', '/users', { ...credentials, name: `Author ${serial}`, role: 'author' });
  const visitor = new Visitor(admin.origin);
  await visitor.api('POST', '/session', credentials);
  return visitor;
}

async function crowd(dashboard: Dashboard, clusters: string[]): Promise<Result> {
  const visitors: Visitor[] = [];
  for (let serial = 0; serial < USERS; serial++) visitors.push(await signIn(dashboard, serial));
  const samples: number[] = [];
  const errors: unknown[] = [];
  async function visit(visitor: Visitor, serial: number): Promise<void> {
    const cluster = clusters[serial % CLUSTERS]!;
    const change = await submitChange(visitor, cluster, CLUSTERS + serial);
    for (const path of ['/clusters', '/changes', '/inbox', `/clusters/${cluster}`, change]) {
      const started = performance.now();
      await visitor.request(path);
      samples.push((performance.now() - started) / 1000);
    }
  }
  await Promise.all(
    visitors.map(async (visitor, index) => {
      for (let turn = 0; turn < VISITS; turn++) {
        await visit(visitor, index * VISITS + turn).catch((error: unknown) => errors.push(error));
      }
    }),
  );
  if (errors.length > 0) console.error(errors[0]);
  const [middle, slow] = [0.5, 0.95].map((share) => percentile(samples, share).toFixed(1));
  return {
    what: `${USERS} users at once, ${CLUSTERS} clusters, 10,000 plans`,
    measured: `${errors.length} errors in ${USERS * VISITS} submissions and ${samples.length} pages; a page takes ${middle} s (95%: ${slow} s)`,
    target: 'no errors',
    met: errors.length === 0,
  };
}

export function load(): Promise<Result[]> {
  const work = async (dashboard: Dashboard): Promise<Result[]> => {
    const clusters: string[] = [];
    for (let serial = 0; serial < CLUSTERS; serial++) {
      clusters.push(await dashboard.admin.addCluster(`cluster-${serial}`, 20));
      await submitChange(dashboard.admin, clusters.at(-1)!, serial);
    }
    await growHistory(dashboard, PLANS / 10);
    const short = await listCosts(dashboard);
    await growHistory(dashboard, PLANS);
    return [...listResults(short, await listCosts(dashboard)), await crowd(dashboard, clusters)];
  };
  return withDashboard(work, { counting: true });
}
