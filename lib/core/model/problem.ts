/** A place in one of the user's files. Lines count from 1. */
export interface SourceLocation {
  file: string;
  line?: number;
}

/** Something wrong with the input, in words that its author can act on. */
export interface Problem {
  cause: string;
  file?: string;
  line?: number;
  /** Where in the change the problem lies, for callers that know the file or the form field. */
  path?: (string | number)[];
}

export function describeProblem({ file, line, cause }: Problem): string {
  if (file === undefined) return cause;
  return line === undefined ? `${file}: ${cause}` : `${file}:${line}: ${cause}`;
}

/** Input that cannot be used. The command line exits 2 on it; the API answers 422. */
export class InputError extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem | Problem[]) {
    const all = Array.isArray(problems) ? problems : [problems];
    super(all.map(describeProblem).join('\n'));
    this.name = 'InputError';
    this.problems = all;
  }
}

/** Gives a place to the errors of code that knows none. */
export function locate(error: unknown, at: Partial<SourceLocation>): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(error.problems.map((problem) => ({ ...at, ...problem })));
}
