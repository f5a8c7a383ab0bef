import { errorReplySchema, type ApiProblem } from '@/lib/contract/common';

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

export async function api<Reply>(
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  body?: unknown,
): Promise<Reply> {
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(apiUrl(path), {
      method,
      headers: body === undefined ? {} : { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
    reply = await response.json();
  } catch {
    throw unavailable();
  }
  if (response.ok) return reply as Reply;

  const error = errorReplySchema.safeParse(reply).data?.error;
  if (!error || error.code === 'unavailable') throw unavailable(error?.message);
  throw new ApiError(error.code, error.message, error.problems);
}

export function problemsOf(error: Error | null): ApiProblem[] {
  return error instanceof ApiError ? error.problems : [];
}

/** The hosts file in force, with tokens in place of its secrets. */
export function fetchHostsFile(clusterId: string): Promise<{ text: string; revision: number }> {
  return api('GET', `/clusters/${clusterId}/hosts-file`);
}
