import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export interface Cost {
  seconds: number;
  megabytes: number;
}

/** One line of the report. */
export interface Result {
  what: string;
  measured: string;
  target: string;
  met: boolean;
}

export const quorateIn = (checkout: string): string[] => [
  process.execPath,
  resolve(checkout, 'bin/quorate.js'),
];
export const QUORATE = quorateIn('.');

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))]!;
}

export const median = (values: number[]): number => percentile(values, 0.5);

/** Runs a whole process with no network and a bare environment, under GNU time. */
function costOnce(argv: string[], cwd: string): Cost {
  const started = performance.now();
  const { status, stderr } = spawnSync('unshare', ['-rn', 'time', '-f', '%M', ...argv], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, LC_ALL: 'C.UTF-8', NODE_ENV: 'production' },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${argv.join(' ')} failed:\n${stderr}`);
  const kilobytes = Number(stderr.trim().split('\n').at(-1));
  return { seconds: (performance.now() - started) / 1000, megabytes: kilobytes / 1024 };
}

/** The median time, and the greatest memory. */
export function typicalCost(samples: Cost[]): Cost {
  return {
    seconds: median(samples.map(({ seconds }) => seconds)),
    megabytes: Math.max(...samples.map(({ megabytes }) => megabytes)),
  };
}

/** The commands take turns, so that a slow minute slows them all. The first round is not counted. */
export function costsOf(commands: string[][], cwd: string, runs: number): Cost[] {
  const round = (): Cost[] => commands.map((argv) => costOnce(argv, cwd));
  const rounds = Array.from({ length: 1 + runs }, round).slice(1);
  return commands.map((_, index) => typicalCost(rounds.map((costs) => costs[index]!)));
}

export function describeCost({ seconds, megabytes }: Cost): string {
  return `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`;
}

export function tenfold(what: string, small: Cost, large: Cost): Result {
  const [time, memory] = [large.seconds / small.seconds, large.megabytes / small.megabytes];
  return {
    what,
    measured: `${describeCost(small)} to ${describeCost(large)}: ${time.toFixed(1)}× time, ${memory.toFixed(1)}× memory`,
    target: 'at most 10×',
    met: time <= 10 && memory <= 10,
  };
}

export async function inScratchFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'quorate-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
