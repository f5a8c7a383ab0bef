// An API request that may read an inventory or plan is answered by a worker, from start to end.
import { dispatch } from '../api/dispatch';
import { errorReply } from '../api/replies';
import { valueOf, workerPool } from './jobs';
import type { WorkerPool } from './pool';
import { senderOf } from './progress';

export const ANSWER_REQUEST = 'answerRequest';

export interface RequestHead {
  url: string;
  method: string;
  headers: [string, string][];
}

export interface WholeResponse {
  status: number;
  headers: [string, string][];
  body: Uint8Array<ArrayBuffer> | null;
}

const ABOUT_INVENTORIES =
  /^\/api\/v1\/(clusters|changes|import-previews|repository-imports|demo)(?:\/([^/]+)(.*))?$/;
/** A run in progress never waits in the queue. */
const DURING_A_RUN = /^\/run\/(?:events|checks|log|lease)/;

/** The change or the cluster that a request is about. Undefined for one that needs no worker. */
export function subjectOf({ method, url }: Pick<Request, 'method' | 'url'>): string | undefined {
  const [, kind, id, rest = ''] = ABOUT_INVENTORIES.exec(new URL(url).pathname) ?? [];
  const isLookUp = method === 'GET' && (rest === '' || rest === '/run');
  return isLookUp || DURING_A_RUN.test(rest) ? undefined : (id ?? kind);
}

async function answerInWorker(
  pool: WorkerPool,
  subject: string,
  request: Request,
): Promise<Response> {
  const { url, method, headers } = request;
  const head: RequestHead = { url, method, headers: [...headers] };
  const outcome = await pool.run({
    job: ANSWER_REQUEST,
    args: [head],
    subject,
    sender: senderOf(request),
    body: request.body?.getReader(),
  });
  const { body, ...init } = valueOf(outcome) as WholeResponse;
  return new Response(body, init);
}

export function respond(request: Request): Promise<Response> {
  const [pool, subject] = [workerPool(), subjectOf(request)];
  if (!pool || !subject) return dispatch(request);
  return answerInWorker(pool, subject, request).catch(errorReply);
}
