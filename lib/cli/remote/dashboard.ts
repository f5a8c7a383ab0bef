import { Option } from 'commander';
import type { z } from 'zod';
import { errorReplySchema, type ApiProblem } from '@/lib/contract/common';
import { describeProblem, InputError } from '@/lib/core/model';
import { warn } from '../output';
import { readRawFile } from '../read-files';
import { Stop } from '../stop';

const TIMEOUT_SECONDS = 20;

export const tokenFileOption = (): Option =>
  new Option('--token-file <file>', 'holds the API token (default: the variable QUORATE_TOKEN)');

export const serverOption = (): Option =>
  new Option('--server <url>', 'the dashboard’s address').env('QUORATE_URL');

export const UPLOAD_SECONDS = 1_800;
const UNUSABLE_INPUT = 422;

/** The dashboard answered, and said no. */
export class Refused extends Stop {
  constructor(
    readonly status: number,
    message: string,
    readonly problems: readonly ApiProblem[],
  ) {
    const details = problems.map((one) =>
      one.code === 'diff' ? `The difference:\n${one.cause}` : describeProblem(one),
    );
    super(`The dashboard refused: ${message}`, details);
  }
}

/** What the server cannot use is the file's fault, and exits 2 as it does offline. */
export function blaming(file: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Refused) || error.status !== UNUSABLE_INPUT) throw error;
    throw new InputError(error.problems.map((problem) => ({ file, ...problem })));
  };
}

/** No answer, or one that says to try again. The request may still have been carried out. */
export class Unreachable extends Stop {}

export interface Call {
  json?: unknown;
  text?: Blob;
  timeoutSeconds?: number;
}

/** A token on the command line would show in `ps` and in the shell's history. */
function readToken(file: string | undefined): string {
  const text = file ? Buffer.from(readRawFile(file).bytes).toString() : process.env.QUORATE_TOKEN;
  const token = text?.trim() ?? '';
  if (/^[!-~]+$/.test(token)) return token;
  if (file) throw new InputError({ file, cause: 'this file does not hold one API token' });
  throw new InputError({
    cause:
      'Give an API token in QUORATE_TOKEN or with --token-file. Make one on your profile page.',
  });
}

export function parseAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new InputError({
      cause: 'The dashboard’s address must be an http:// or https:// URL with no user in it.',
    });
  }
  return url;
}

function networkCause(error: unknown): string {
  const { name, message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  const reason =
    name === 'TimeoutError' ? 'it timed out' : (cause?.code ?? cause?.message ?? message);
  const isTls = /CERT|SIGNATURE/.test(reason);
  return isTls ? `${reason}. For a private CA, set NODE_EXTRA_CA_CERTS` : reason;
}

function jsonOf(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(Buffer.from(bytes).toString());
  } catch {
    return undefined;
  }
}

export class Dashboard {
  private readonly token: string;

  /** `address` is what precedes `/api/v1`. */
  constructor(
    readonly address: string,
    tokenFile: string | undefined,
  ) {
    this.token = readToken(tokenFile);
    const { protocol, hostname } = new URL(address);
    if (protocol === 'http:' && !/^(?:localhost|127\.[\d.]+|\[::1\])$/.test(hostname))
      warn([`warning: ${address} is not https, so the token and the plan travel unprotected.`]);
  }

  private failure({ status, headers }: Response, bytes: Uint8Array): Stop {
    const error = errorReplySchema.safeParse(jsonOf(bytes)).data?.error;
    const said = `${this.address} answered ${status}.`;
    if (status >= 500 || status === 429) return new Unreachable(`${said} ${error?.message ?? ''}`);
    if (error) return new Refused(status, error.message, error.problems);
    const moved = headers.get('location');
    const hint = moved ? `It points to ${moved}; a token is never sent on.` : 'Is it Quorate?';
    return new Refused(status, `${said} ${hint}`, []);
  }

  async bytes(method: string, path: string, call: Call = {}): Promise<Uint8Array> {
    const { json, text, timeoutSeconds = TIMEOUT_SECONDS } = call;
    let response: Response;
    let bytes: Uint8Array;
    try {
      response = await fetch(`${this.address}/api/v1${path}`, {
        method,
        headers: {
          authorization: `Bearer ${this.token}`,
          'content-type': text ? 'text/plain' : 'application/json',
        },
        body: text ?? JSON.stringify(json),
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutSeconds * 1000),
      });
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      throw new Unreachable(`${this.address} does not answer (${networkCause(error)}).`);
    }
    if (!response.ok) throw this.failure(response, bytes);
    return bytes;
  }

  async ask<Reply>(
    method: string,
    path: string,
    schema: z.ZodType<Reply>,
    call?: Call,
  ): Promise<Reply> {
    const reply = schema.safeParse(jsonOf(await this.bytes(method, path, call)));
    if (reply.success) return reply.data;
    throw new Stop(`${this.address} gave an answer that this Quorate cannot read. Is it older?`);
  }
}

export interface Destination {
  server: string;
  tokenFile?: string;
  json?: boolean;
}

export function dashboardAt({ server, tokenFile }: Destination): Dashboard {
  const { origin, pathname } = parseAddress(server);
  return new Dashboard(origin + pathname.replace(/(?:\/api\/v1)?\/*$/, ''), tokenFile);
}
