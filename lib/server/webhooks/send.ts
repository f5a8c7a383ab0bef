// Deliveries are signed as https://www.standardwebhooks.com describes, so its libraries verify them.
import { createHmac, randomBytes } from 'node:crypto';
import * as z from 'zod';
import { errorCode } from '../errors';

const SECRET_PREFIX = 'whsec_';
export const TIMEOUT_SECONDS = 10;

export const targetSchema = z.object({ url: z.string(), secret: z.string() });
export type Target = z.infer<typeof targetSchema>;

export interface Outcome {
  delivered: boolean;
  /** Never the receiver's own words, nor the address. */
  result: string;
}

export const newSigningSecret = (): string => SECRET_PREFIX + randomBytes(32).toString('base64');

function signedHeaders(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
}

function describeFailure(error: unknown): string {
  if (error instanceof Error && error.name === 'TimeoutError') {
    return `No answer in ${TIMEOUT_SECONDS} seconds`;
  }
  const code = errorCode(error instanceof Error ? error.cause : undefined);
  return code ? `No connection (${String(code)})` : 'No connection';
}

export async function send({ url, secret }: Target, id: string, body: string): Promise<Outcome> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': 'Quorate',
        ...signedHeaders(secret, id, body),
      },
      body,
      // Only the admin chooses where a delivery goes; a receiver cannot send it on.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
    await response.body?.cancel();
    return { delivered: response.ok, result: `HTTP ${response.status}` };
  } catch (error) {
    return { delivered: false, result: describeFailure(error) };
  }
}
