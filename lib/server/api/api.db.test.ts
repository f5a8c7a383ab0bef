import { describe, expect, it } from 'vitest';
import { errorReplySchema } from '@/lib/contract/common';
import { newCluster } from '@/test/server/scenario';
import { stranger, withTeam } from '@/test/server/team';
import { dispatch } from './dispatch';
import { ROUTES } from './routes';

const team = withTeam();

const RANKS = ['stranger', 'viewer', 'author', 'reviewer', 'admin'];
/** The lowest role that each route lets in, written apart from the routes' own declarations. */
const LOWEST = {
  stranger: ['POST /setup', 'POST /session', 'POST /session/demo', 'GET /openapi.json'],
  viewer: [
    'GET /session',
    'PUT /session/password',
    'DELETE /session',
    'GET /tokens',
    'POST /tokens',
    'DELETE /tokens/{id}',
    'GET /releases',
    'GET /rules',
    'GET /clusters',
    'GET /clusters/{id}',
    'GET /clusters/{id}/report',
    'GET /clusters/{id}/etcd-members',
    'GET /clusters/{id}/variables',
    'GET /clusters/{id}/revisions',
    'GET /clusters/{id}/revisions/{revision}',
    'GET /changes',
    'GET /changes/{id}',
    'GET /changes/{id}/events',
    'GET /changes/{id}/draft/check',
    'GET /changes/{id}/revisions/{revision}/plan',
    'GET /changes/{id}/revisions/{revision}/runbook',
  ],
  author: [
    'POST /import-previews',
    'POST /clusters',
    'PUT /clusters/{id}',
    'POST /clusters/{id}/revisions',
    'GET /clusters/{id}/revisions/{revision}/files',
    'GET /clusters/{id}/hosts-file',
    'POST /clusters/{id}/changes',
    'POST /clusters/{id}/procedure-checks',
    'POST /clusters/{id}/procedure-changes',
    'GET /changes/{id}/draft',
    'PUT /changes/{id}/draft',
    'POST /changes/{id}/submit',
    'POST /changes/{id}/reopen',
    'POST /changes/{id}/cancel',
    'POST /changes/{id}/done',
    'GET /changes/{id}/revisions/{revision}/inventory',
  ],
  reviewer: ['POST /changes/{id}/decisions'],
  admin: ['GET /users', 'POST /users', 'PATCH /users/{id}', 'GET /audit-events'],
};

describe('every route', () => {
  it.each(ROUTES)('$method $path lets in its roles and no others', async ({ method, path }) => {
    const lowest = RANKS.findIndex((rank) => LOWEST[rank].includes(`${method} ${path}`));
    expect(lowest, 'add this route to the table').not.toBe(-1);

    for (const [rank, role] of RANKS.entries()) {
      const signsOut = method === 'DELETE' && rank > 0;
      const client = signsOut
        ? await team.admin.addUser(role, `leaving-${role}`)
        : (team[role] ?? stranger());
      const { status, json } = await client.call(
        method,
        path.replace(/\{\w+\}/g, '1'),
        method === 'GET' ? undefined : {},
      );

      if (rank >= lowest) expect([200, 404, 422], role).toContain(status);
      else expect(status, role).toBe(rank === 0 ? 401 : 403);
      if (status !== 200) errorReplySchema.parse(json);
    }
  });

  it('answers as its schema says', async () => {
    const { cluster, change } = await team.approved();
    for (const route of ROUTES.filter(({ method, reply }) => method === 'GET' && reply)) {
      const path = route.path
        .replace('/clusters/{id}', `/clusters/${cluster.id}`)
        .replace('/changes/{id}', change)
        .replace('{revision}', '1');
      const reply = await team.admin.ok('GET', `${path}?host=cp1`);
      expect(route.reply.safeParse(reply).error, path).toBeUndefined();
    }
  });

  it('is in the OpenAPI document, whose references all resolve', async () => {
    const { json, text } = await stranger().call('GET', '/openapi.json');
    expect(ROUTES.filter(({ method, path }) => !json.paths[path]?.[method.toLowerCase()])).toEqual(
      [],
    );
    expect(
      json.paths['/clusters'].post.requestBody.content['application/json'].schema.required,
    ).toContain('tag');
    expect(new Set(text.match(/"\$ref":"[^"]*"/g))).toEqual(
      new Set(['"$ref":"#/components/schemas/Error"']),
    );
  });
});

it.each([
  [{ origin: 'https://example.com' }, 403],
  [{ origin: 'http://127.0.0.1:4000' }, 403],
  [{ origin: 'null' }, 403],
  [{ 'sec-fetch-site': 'cross-site' }, 403],
  [{ 'content-type': 'text/plain' }, 400],
  [{ origin: 'http://127.0.0.1:3000', 'sec-fetch-site': 'same-origin' }, 422],
])('answers a write with the headers %j with %i', async (headers, expected) => {
  const { status } = await team.author.call(
    'POST',
    '/clusters',
    {},
    { host: '127.0.0.1:3000', ...headers },
  );
  expect(status).toBe(expected);
});

it('gives broken JSON, an oversized body and a wrong address the one error shape', async () => {
  const post = (body) =>
    dispatch(
      new Request('http://127.0.0.1/api/v1/session', {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      }),
    );
  const codeOf = async (response) =>
    errorReplySchema.parse(await (await response).json()).error.code;

  expect(await codeOf(post('{"email":'))).toBe('bad-request');
  expect(await codeOf(post(' '.repeat(2 ** 21)))).toBe('too-large');
  expect((await team.admin.call('GET', '/nowhere')).json.error.code).toBe('not-found');
  expect((await team.admin.call('DELETE', '/clusters')).json.error.code).toBe('method-not-allowed');
  expect((await team.admin.call('GET', '/changes?cursor=zzz')).json.error.code).toBe('bad-request');
});

it.each(['/clusters', '/users', '/audit-events'])(
  'pages through %s with no gap or repeat',
  async (path) => {
    for (let n = 0; n < 3; n++) await newCluster(team.author);
    const paged = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await team.admin.ok('GET', `${path}?limit=2${cursor && `&cursor=${cursor}`}`);
      paged.push(...page.items);
      cursor = page.nextCursor;
    }
    expect(paged.length).toBeGreaterThan(2);
    expect(paged).toEqual((await team.admin.ok('GET', `${path}?limit=200`)).items);
  },
);
