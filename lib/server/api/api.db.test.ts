import { describe, expect, it } from 'vitest';
import { errorReplySchema } from '@/lib/contract/common';
import { passUntil } from '@/test/run-output';
import { newCluster } from '@/test/server/scenario';
import { stranger, withTeam } from '@/test/server/team';
import { dispatch } from './dispatch';
import { ROUTES } from './routes';

const team = withTeam();

describe('every route', () => {
  it('answers as its schema says', async () => {
    const { cluster, change, plan } = await team.approved();
    await team.author.ok('POST', `${change}/run`, { digest: plan.digest });
    const { events } = await passUntil(team.author, change, plan.steps[1].id);
    const finished = events.find(({ event }) => event.type === 'step-finished');
    const me = await team.admin.ok('GET', '/session');
    const webhook = await team.admin.ok('POST', '/webhooks', {
      name: 'Unused',
      url: 'http://127.0.0.1:1',
    });
    for (const route of ROUTES.filter(({ method, reply }) => method === 'GET' && reply)) {
      const path = route.path
        .replace('/users/{id}', `/users/${me.id}`)
        .replace('/webhooks/{id}', `/webhooks/${webhook.id}`)
        .replace('/clusters/{id}', `/clusters/${cluster.id}`)
        .replace('/changes/{id}', change)
        .replace('{sequence}', finished.sequence)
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
    const operations = Object.values(json.paths).flatMap(Object.values);
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(ROUTES.length);
    expect(json.paths['/changes/{id}/decisions'].post.security).toEqual([{ session: [] }]);
    expect(json.paths['/changes/{id}/submit'].post.security).toContainEqual({ token: ['plan'] });
    expect(new Set(text.match(/(?<="\$ref":")[^"]*/g))).toEqual(
      new Set(Object.keys(json.components.schemas).map((id) => `#/components/schemas/${id}`)),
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
