import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { MOST_KEPT } from '@/lib/core/carry';
import type { InventoryLock } from './lock';

export interface Outcome {
  output: string;
  exitCode: number;
  /** The start of the output was dropped. */
  cut?: boolean;
}

export interface ProgramOptions {
  cwd: string;
  env?: Record<string, string>;
  onLine?(line: string): void;
  signal?: AbortSignal;
  lock?: InventoryLock;
}

// A daemon that the program started may hold its output open for ever.
const DRAIN_MS = 2_000;
const NOT_FOUND = 127;

/** Runs a program with no shell. One that cannot start exits 127, as it would in a shell. */
export async function runProgram(
  [program, ...args]: readonly string[],
  { cwd, env, onLine, signal, lock }: ProgramOptions,
): Promise<Outcome> {
  const child = spawn(program!, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (child.pid === undefined) {
    const [{ code }] = (await once(child, 'error')) as [NodeJS.ErrnoException];
    return { output: `Error: ${program} could not be started (${code})`, exitCode: NOT_FOUND };
  }
  lock?.add(child.pid);
  let output = '';
  let printed = 0;
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input, crlfDelay: Infinity }).on('line', (line) => {
      output += `${line}\n`;
      printed += line.length + 1;
      if (output.length > 2 * MOST_KEPT) output = output.slice(-MOST_KEPT);
      onLine?.(line);
    });
  }
  const forward = (): void => {
    // A terminal sends Ctrl-C to the child itself.
    if (signal?.reason !== 'SIGINT' || !process.stdin.isTTY) child.kill('SIGINT');
  };
  signal?.addEventListener('abort', forward);
  const closed = once(child, 'close');
  const [code, killer] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  signal?.removeEventListener('abort', forward);
  lock?.remove(child.pid);
  const exitCode = code ?? 128 + constants.signals[killer];
  return { output: output.slice(-MOST_KEPT), exitCode, cut: printed > MOST_KEPT };
}
