// Many people at once on a long history, and whether the lists grow with that history.
import type { DraftCheck } from '@/lib/contract/changes';
import { withConnection } from '@/lib/server/db/connection';
import { statementsOf } from '@/test/server/statements';
import { addressOf, FIRST_FREE_ADDRESS } from './clusters';
import { PASSWORD, Visitor, withDashboard, type Dashboard } from './dashboard';
import { median, percentile, type Result } from './measure';

const [CLUSTERS, PLANS, USERS, VISITS] = [200, 10_000, 50, 4];
const MOST_QUERIES = 15;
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

async function listCosts({ admin, relay }: Dashboard): Promise<[number, number][]> {
  const costs: [number, number][] = [];
  for (const path of LISTS) {
    const statements = await statementsOf(relay, () => admin.request(path));
    costs.push([statements, Buffer.byteLength(await admin.request(path))]);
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

interface Crowd {
  errors: number;
  /** Each page's seconds. */
  samples: number[];
}

async function crowd(dashboard: Dashboard, clusters: string[]): Promise<Crowd> {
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
  return { errors: errors.length, samples };
}

/** Each with one submitted change. */
async function addClusters({ admin }: Dashboard): Promise<string[]> {
  const clusters: string[] = [];
  for (let serial = 0; serial < CLUSTERS; serial++) {
    clusters.push(await admin.addCluster(`cluster-${serial}`, 20));
    await submitChange(admin, clusters.at(-1)!, serial);
  }
  return clusters;
}

function crowdOn(checkout: string): Promise<Crowd> {
  const work = async (dashboard: Dashboard): Promise<Crowd> => {
    const clusters = await addClusters(dashboard);
    await growHistory(dashboard, PLANS);
    return crowd(dashboard, clusters);
  };
  return withDashboard(work, { checkout });
}

const slowest = ({ samples }: Crowd): number => percentile(samples, 0.95);

export async function users(earlier?: string): Promise<Result[]> {
  const now = await crowdOn('.');
  const { errors, samples } = now;
  const result = {
    what: `${USERS} users at once, ${CLUSTERS} clusters, 10,000 plans`,
    measured: `${errors} errors in ${USERS * VISITS} submissions and ${samples.length} pages; a page takes ${median(samples).toFixed(2)} s (95%: ${slowest(now).toFixed(2)} s)`,
    target: 'no errors',
    met: errors === 0,
  };
  if (!earlier) return [result];
  const before = await crowdOn(earlier);
  const comparison = {
    what: 'That 95th percentile, against the earlier build',
    measured: `${slowest(before).toFixed(2)} s to ${slowest(now).toFixed(2)} s`,
    target: 'a third',
    met: slowest(now) <= slowest(before) / 3,
  };
  return [result, comparison];
}

function changePageQueries(checkout: string): Promise<number> {
  const work = async ({ admin, relay }: Dashboard): Promise<number> => {
    const change = await submitChange(admin, await admin.addCluster('small', 20), 0);
    return statementsOf(relay, () => admin.request(change));
  };
  return withDashboard(work, { counting: true, checkout });
}

export async function changePage(earlier?: string): Promise<Result[]> {
  const now = await changePageQueries('.');
  const before = earlier ? ` (the earlier build: ${await changePageQueries(earlier)})` : '';
  return [
    {
      what: "A change's page",
      measured: `${now} queries${before}`,
      target: `at most ${MOST_QUERIES}`,
      met: now <= MOST_QUERIES,
    },
  ];
}

export function lists(): Promise<Result[]> {
  const work = async (dashboard: Dashboard): Promise<Result[]> => {
    await addClusters(dashboard);
    await growHistory(dashboard, PLANS / 10);
    const short = await listCosts(dashboard);
    await growHistory(dashboard, PLANS);
    return listResults(short, await listCosts(dashboard));
  };
  return withDashboard(work, { counting: true });
}
