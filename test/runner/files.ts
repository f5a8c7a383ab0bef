import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readJournal } from '@/lib/core/carry';

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Of the one run that has been made on this hosts file. */
export function journalPath(hostsFile) {
  const home = join(dirname(hostsFile), '.quorate');
  const paths = existsSync(home) ? readdirSync(home) : [];
  return paths.map((name) => join(home, name, 'journal.jsonl')).find(existsSync);
}

export function reportsOf(hostsFile) {
  const path = journalPath(hostsFile);
  return path ? readJournal(readFileSync(path, 'utf8')).reports : [];
}

export const timesStarted = (hostsFile, id) =>
  reportsOf(hostsFile).filter(({ type, step }) => type === 'step-started' && step === id).length;

export async function until(condition) {
  while (!(await condition())) await sleep(25);
}
