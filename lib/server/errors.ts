/** The server cannot start, for a reason that its operator can act on. Shown without a stack. */
export class StartupError extends Error {
  override readonly name = 'StartupError';
}

const STATUS = {
  'bad-request': 400,
  unauthenticated: 401,
  forbidden: 403,
  'cross-site': 403,
  'not-found': 404,
  'method-not-allowed': 405,
  conflict: 409,
  'version-conflict': 409,
  'too-large': 413,
  'too-many-attempts': 429,
} as const;
export type RefusalCode = keyof typeof STATUS;

/** A request that was understood and turned down. `reasons` lists every unmet condition. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly status: number;

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly reasons: { code?: string; cause: string }[] = [],
  ) {
    super(message);
    this.status = STATUS[code];
  }
}

export function found<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) {
    throw new Refusal('not-found', `There is no such ${what}.`);
  }
  return value;
}

/** The `code` of a system, Postgres or Prisma error. */
export function errorCode(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message || String(errorCode(error) ?? error.name);
}

/** A revision's number as written in an address. Anything else names no revision. */
export function revisionNumber(text: string): number {
  return Number(found(/^\d{1,9}$/.exec(text), 'revision')[0]);
}
