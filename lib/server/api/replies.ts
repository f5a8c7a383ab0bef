import * as z from 'zod';
import type { ApiProblem, ErrorReply } from '@/lib/contract/common';
import { InputError } from '@/lib/core/model';
import { databaseAnswers } from '../db/client';
import { Refusal } from '../errors';
import { logError } from '../log';
import type { FileReply, Redirect } from './route';

const UNCACHED = { 'Cache-Control': 'no-store' };

export function jsonReply(body: unknown, status = 200): Response {
  return Response.json(body, { status, headers: UNCACHED });
}

export function fileReply({ name, type, content }: FileReply): Response {
  const safeName = name?.replace(/[^\w.-]+/g, '-');
  return new Response(content as BodyInit, {
    headers: {
      ...UNCACHED,
      'Content-Type': type.startsWith('text/') ? `${type}; charset=utf-8` : type,
      'Content-Disposition': safeName ? `attachment; filename="${safeName}"` : 'inline',
    },
  });
}

export function redirectReply({ location }: Redirect): Response {
  return new Response(null, { status: 303, headers: { ...UNCACHED, Location: location } });
}

function failure(
  status: number,
  code: string,
  message: string,
  problems: ApiProblem[] = [],
): Response {
  return jsonReply({ error: { code, message, problems } } satisfies ErrorReply, status);
}

const unavailable = (): Response =>
  failure(503, 'unavailable', 'The database is not answering. Try again in a moment.');

export async function healthReply(): Promise<Response> {
  return (await databaseAnswers()) ? jsonReply({ status: 'ok' }) : unavailable();
}

export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new InputError(
    result.error.issues.map(({ path, message }) => ({ field: path.join('.'), cause: message })),
  );
}

/** Postgres's codes for a NUL in text and in JSON. */
const UNSTORABLE = ['22021', '22P05'];
const databaseFaultSchema = z.object({
  meta: z.object({
    driverAdapterError: z.object({ cause: z.object({ originalCode: z.string() }) }),
  }),
});

/** Text reaches Postgres by many ways, an escape in a YAML file among them. All of them end here. */
function isUnstorableText(error: unknown): boolean {
  const fault = databaseFaultSchema.safeParse(error).data?.meta.driverAdapterError.cause;
  return UNSTORABLE.includes(fault?.originalCode ?? '');
}

const invalid = (problems: ApiProblem[]): Response =>
  failure(422, 'invalid-input', 'This input cannot be used.', problems);

/** Every failure leaves the API in this one shape. */
export async function errorReply(error: unknown): Promise<Response> {
  if (error instanceof Refusal) {
    return failure(error.status, error.code, error.message, error.reasons);
  }
  if (error instanceof InputError) return invalid(error.problems);
  if (isUnstorableText(error)) {
    return invalid([{ cause: 'it holds a NUL character, which cannot be stored' }]);
  }
  if (!(await databaseAnswers())) return unavailable();
  logError('A request failed', error);
  return failure(500, 'internal', 'Something went wrong on the server. Its log has the details.');
}
