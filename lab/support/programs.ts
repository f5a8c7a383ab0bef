import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'vitest';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Looks in the folders of QUORATE_LAB_BIN, then in those of PATH. */
export function findProgram(name: string): string | undefined {
  return [process.env.QUORATE_LAB_BIN, process.env.PATH]
    .flatMap((folders) => folders?.split(delimiter) ?? [])
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .find(isProgram);
}

/** Fails the test in CI, where everything must be installed, and skips it elsewhere. */
export function unavailable(context: Pick<TestContext, 'skip'>, reason: string): never {
  if (process.env.CI === 'true') throw new Error(reason);
  return context.skip(reason);
}

/** The path of a program that a test needs. `install` names the package that provides it. */
export function needProgram(
  context: Pick<TestContext, 'skip'>,
  name: string,
  install = name,
): string {
  return (
    findProgram(name) ??
    unavailable(context, `${name} is missing: install ${install}, or add it to QUORATE_LAB_BIN`)
  );
}
