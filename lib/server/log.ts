import pino from 'pino';
import { ZodError } from 'zod';
import { errorCode } from './errors';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** One JSON object to a line, on standard error. Never give it a body, a header or a query string. */
export const log = pino(
  {
    level: LOG_LEVELS.find((level) => level === process.env.QUORATE_LOG_LEVEL) ?? 'info',
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  },
  process.stderr,
);

const OWN_SECRETS = ['QUORATE_SECRET', 'QUORATE_OIDC_CLIENT_SECRET'];

export function withoutSecrets(text: string): string {
  const known = OWN_SECRETS.map((name) => process.env[name]).filter((value) => !!value);
  return known
    .reduce<string>((rest, secret) => rest.replaceAll(String(secret), '***'), text)
    .replace(/(\w:\/\/)[^\s/]*@/g, '$1***@')
    .replace(/\bquorate_[\w-]{43}/g, '***');
}

/** Parsers and database drivers quote what they were given, which may be an inventory's password. */
function safeMessage(error: Error): string | undefined {
  if (error instanceof ZodError || error.name === 'ZodError') {
    return (error as ZodError).issues
      .map(({ path, code }) => `${path.join('.')}: ${code}`)
      .join(', ');
  }
  const quotesInput =
    /^(Prisma|DriverAdapter|Syntax|YAML|Input)/.test(error.name) || 'severity' in error;
  return quotesInput ? undefined : withoutSecrets(error.message);
}

/** Postgres's own code for an error, wherever the driver has put it. */
function sqlState(error: unknown): unknown {
  if (typeof error !== 'object' || error === null) return undefined;
  const { originalCode, cause, meta, driverAdapterError } = error as Record<string, unknown>;
  return originalCode ?? sqlState(driverAdapterError ?? meta ?? cause);
}

export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { type: typeof error };
  const frames = (error.stack ?? '').replace(error.message, '').match(/(?<=^ +at ).*/gm);
  return {
    type: error.name,
    code: errorCode(error),
    sqlState: sqlState(error),
    message: safeMessage(error),
    stack: frames,
  };
}

export function logError(what: string, error: unknown): void {
  log.error({ error: describeError(error) }, what);
}

/** Next and other libraries write to the console. This gives their lines the same form and care. */
export function captureConsole(): void {
  for (const level of ['warn', 'error'] as const) {
    console[level] = (...parts: unknown[]): void => {
      const error = parts.find((part) => part instanceof Error);
      const words = parts.filter((part) => typeof part === 'string').join(' ');
      log[level](error ? { error: describeError(error) } : {}, withoutSecrets(words));
    };
  }
}
