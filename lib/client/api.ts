import { errorReplySchema, type ApiProblem } from '@/lib/contract/common';
import { randomKey } from './format';

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly problems: ApiProblem[] = [],
  ) {
    super(message);
  }
}

export const apiUrl = (path: string): string => `/api/v1${path}`;

const UNREACHABLE = 'The server cannot be reached. Nothing you typed is lost; try again.';

/** Fired on `window` when a call finds the server or its database away. */
export const OUTAGE_EVENT = 'quorate:outage';

function unavailable(message = UNREACHABLE): ApiError {
  globalThis.dispatchEvent?.(new Event(OUTAGE_EVENT));
  return new ApiError('unavailable', message);
}

export function serverIsHealthy(): Promise<boolean> {
  return fetch('/api/health').then(
    ({ ok }) => ok,
    () => false,
  );
}

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

async function send(
  method: Method,
  path: string,
  body: string | undefined,
  key?: string,
): Promise<unknown> {
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(apiUrl(path), {
      method,
      headers: {
        ...(body !== undefined && { 'Content-Type': 'application/json' }),
        ...(key && { 'Idempotency-Key': key }),
      },
      body,
    });
    reply = await response.json();
  } catch {
    throw unavailable();
  }
  if (response.ok) return reply;

  const error = errorReplySchema.safeParse(reply).data?.error;
  if (!error || error.code === 'unavailable') throw unavailable(error?.message);
  throw new ApiError(error.code, error.message, error.problems);
}

let lastWrite: { request: string; reply: Promise<unknown> } | undefined;
/** A write that got no answer may have been stored, so it is sent again under the same key. */
let unanswered: { request: string; key: string } | undefined;

async function write(
  request: string,
  sendWith: (key: string) => Promise<unknown>,
): Promise<unknown> {
  const key = unanswered?.request === request ? unanswered.key : randomKey();
  if (unanswered?.request === request) unanswered = undefined;
  try {
    return await sendWith(key);
  } catch (error) {
    if (error instanceof ApiError && error.code === 'unavailable') unanswered = { request, key };
    throw error;
  }
}

/** A write that repeats one still under way, as a second click or Enter does, shares its reply. */
export function api<Reply>(method: Method, path: string, body?: unknown): Promise<Reply> {
  const json = JSON.stringify(body);
  if (method === 'GET') return send(method, path, json) as Promise<Reply>;

  const request = `${method} ${path} ${json}`;
  if (lastWrite?.request !== request) {
    const reply: Promise<unknown> = write(request, (key) => send(method, path, json, key)).finally(
      () => {
        if (lastWrite?.reply === reply) lastWrite = undefined;
      },
    );
    lastWrite = { request, reply };
  }
  return lastWrite.reply as Promise<Reply>;
}

export function problemsOf(error: Error | null): ApiProblem[] {
  return error instanceof ApiError ? error.problems : [];
}

/** The hosts file in force, with tokens in place of its secrets. */
export function fetchHostsFile(clusterId: string): Promise<{ text: string; revision: number }> {
  return api('GET', `/clusters/${clusterId}/hosts-file`);
}
