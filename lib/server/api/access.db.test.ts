import { beforeAll, expect, it } from 'vitest';
import { errorReplySchema } from '@/lib/contract/common';
import { GUARDED_ROUTES, PUBLIC_ROUTES, SCOPES } from '@/test/server/route-table';
import { HOSTS, newCluster } from '@/test/server/scenario';
import { stranger, withTeam } from '@/test/server/team';
import { ROUTES } from './routes';

const team = withTeam();
const ROLES = [null, 'viewer', 'author', 'reviewer', 'admin'];
const nameOf = ({ method, path }) => `${method} ${path}`;

/** Each has a `role` that holds `on` all clusters, this one or the other, and perhaps a token's `scopes`. */
const callers = [];
const outsiders = [];
let cluster, change;

beforeAll(async () => {
  const day = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
  const window = { start: `${day}T10:00`, end: `${day}T14:00`, timeZone: 'UTC' };
  cluster = await newCluster(team.author, undefined, 'hidden-cluster');
  ({ change } = await team.submitted({ title: 'hidden-change', window }, cluster));
  const other = await newCluster(team.author);
  const add = (role, on, client, scopes?) => callers.push({ role, on, client, scopes });

  add(null, 'all', await team.admin.addUser(null, 'no-role'));
  for (const role of ROLES.slice(1)) {
    add(role, 'all', team[role]);
    add(
      role,
      'this',
      await team.admin.addUser(null, `local-${role}`, [{ clusterId: cluster.id, role }]),
    );
  }
  outsiders.push(
    await team.admin.addUser(null, 'outsider', [{ clusterId: other.id, role: 'admin' }]),
    await team.admin.withToken(SCOPES, other.id),
  );
  add('admin', 'other', outsiders[0]);
  add('admin', 'other', outsiders[1], SCOPES);
  add('admin', 'this', await team.admin.withToken(SCOPES, cluster.id), SCOPES);
  add('viewer', 'all', await team.viewer.withToken(SCOPES), SCOPES);
  for (const scope of SCOPES) add('admin', 'all', await team.admin.withToken([scope]), [scope]);
});

async function outcome(client, { method, path }) {
  const filled = path
    .replace('/clusters/{id}', `/clusters/${cluster.id}`)
    .replace('/changes/{id}', change)
    .replace(/\{\w+\}/g, '1');
  const { status, json } = await client.call(method, filled, method === 'GET' ? undefined : {});
  if (status < 400) return 'let in';
  const { code, message } = errorReplySchema.parse(json).error;
  if (/no such (cluster|change)\./.test(message)) return 'hidden';
  return [401, 403].includes(status) || status >= 500 ? code : 'let in';
}

function expected(caller, rule, { path }) {
  const hasScope = !caller.scopes || caller.scopes.some((scope) => rule.scopes.includes(scope));
  const hasRole = ROLES.indexOf(caller.role) >= ROLES.indexOf(rule.role);
  if (!hasScope || !hasRole || (rule.everywhere && caller.on !== 'all')) return 'forbidden';
  return caller.on === 'other' && /^\/(clusters|changes)\/\{/.test(path) ? 'hidden' : 'let in';
}

it('has one line in the table for each route, and no other', () => {
  const listed = [...PUBLIC_ROUTES, ...GUARDED_ROUTES.flatMap(({ routes }) => routes)];
  expect(listed.sort()).toEqual(ROUTES.map(nameOf).sort());
});

it('shows nothing of a cluster in the lists of someone who has no role on it', async () => {
  const lists = ROUTES.filter(({ method, path }) => method === 'GET' && !path.includes('{'));
  const queries = ['', `?q=hidden&cluster=${cluster.id}`, `?change=${change.split('/')[2]}`];
  async function mentions(client) {
    const paths = new Set();
    for (const { path } of lists) {
      for (const query of queries) {
        if (/hidden-c/.test((await client.call('GET', path + query)).text)) paths.add(path);
      }
    }
    return [...paths];
  }
  expect(await mentions(team.admin)).toEqual(
    expect.arrayContaining([
      '/clusters',
      '/changes',
      '/inbox',
      '/calendar',
      '/search',
      '/audit-events/export',
    ]),
  );
  for (const outsider of outsiders) {
    expect(await mentions(outsider)).toEqual([]);
    const preview = { tag: 'v2.30.0', upload: { text: HOSTS }, cluster: cluster.id };
    expect((await outsider.call('POST', '/import-previews', preview)).status).toBe(404);
  }
});

// Signing out comes last, as it ends the callers' sessions.
const signsOut = (route) => Number(nameOf(route) === 'DELETE /session');

it.each(ROUTES.toSorted((a, b) => signsOut(a) - signsOut(b)))(
  '$method $path lets in its roles and scopes, and no others',
  async (route) => {
    const isPublic = PUBLIC_ROUTES.includes(nameOf(route));
    expect(await outcome(stranger(), route)).toBe(isPublic ? 'let in' : 'unauthenticated');
    if (isPublic) return;

    const rule = GUARDED_ROUTES.find(({ routes }) => routes.includes(nameOf(route)));
    expect(rule, 'add this route to test/server/route-table.ts').toBeDefined();
    for (const caller of callers) {
      const who = `${caller.role} on ${caller.on}, with ${caller.scopes ?? 'a session'}`;
      expect(await outcome(caller.client, route), who).toBe(expected(caller, rule, route));
    }
  },
);
