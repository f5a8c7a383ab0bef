import { Refusal, found } from '../errors';
import { authorise } from './authorise';
import { errorReply, fileReply, jsonReply, parseInput, redirectReply } from './replies';
import { rawBody, readBody, refuseCrossSite } from './request';
import type { FileReply, Redirect, Route } from './route';
import { ROUTES } from './routes';

const BODY_MEGABYTES = { public: 1, usual: 20, large: 100 };

const MATCHERS = ROUTES.map((route) => ({
  route,
  pattern: new RegExp(
    `^/api/v1${route.path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[\\w-]+)')}$`,
  ),
}));

function findRoute(method: string, path: string): { route: Route; params: Record<string, string> } {
  const atPath = MATCHERS.filter(({ pattern }) => pattern.test(path));
  found(atPath[0], 'route; /api/v1/openapi.json lists them');
  const match = atPath.find(({ route }) => route.method === method);
  if (!match) {
    const allowed = atPath.map(({ route }) => route.method).join(', ');
    throw new Refusal('method-not-allowed', `This route takes ${allowed}.`);
  }
  return { route: match.route, params: match.pattern.exec(path)?.groups ?? {} };
}

function replyOf({ reply, status }: Route, result: unknown): Response {
  if (status === 303) return redirectReply(result as Redirect);
  return reply ? jsonReply(result, status) : fileReply(result as FileReply);
}

async function answer(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const { route, params } = findRoute(request.method, url.pathname);
  if (route.method !== 'GET') refuseCrossSite(request);
  const user = await authorise(route, params, request);

  const megabytes = BODY_MEGABYTES[route.large ? 'large' : user ? 'usual' : 'public'];
  const raw = rawBody(request, megabytes);
  const body = await readBody(route, request, raw);
  const cookies: string[] = [];
  const result = await route.handle({
    params,
    query: route.query && parseInput(route.query, Object.fromEntries(url.searchParams)),
    body: route.body && parseInput(route.body, body),
    raw,
    user,
    request,
    setCookies: (headers) => cookies.push(...headers.getSetCookie()),
  });

  const response = replyOf(route, result);
  for (const cookie of cookies) response.headers.append('Set-Cookie', cookie);
  return response;
}

export function dispatch(request: Request): Promise<Response> {
  return answer(request).catch(errorReply);
}
