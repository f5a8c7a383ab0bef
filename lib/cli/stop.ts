/** The command refuses, or cannot go on. It exits 1. */
export class Stop extends Error {
  constructor(
    message: string,
    readonly details: readonly string[] = [],
  ) {
    super(message);
  }
}
