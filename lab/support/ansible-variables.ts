import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';
import { Float, type InventorySource, type Value } from '@/lib/core/model';
import { scratchFolder, writeSource } from '@/test/inventory-on-disk';
import { needProgram } from './programs';

const SCRIPT = fileURLToPath(new URL('ansible-variables.py', import.meta.url));

export interface Question {
  source: InventorySource;
  names: string[];
  /** Folders of roles whose defaults and variables apply. Their tasks never run. */
  roles?: string[];
  extraVars?: Record<string, string>;
  groupRounds?: Record<string, string[]>[];
  /** Runs a real play for each round, which is slow. */
  runsGroupBy?: boolean;
}

export interface Answers {
  groups: Record<string, string[]>;
  hosts: Record<string, Record<string, { value?: unknown; error?: string }>>;
}

/** What real Ansible makes of each variable. It runs as one process, with no network. */
export function resolveWithAnsible(
  context: Pick<TestContext, 'skip'>,
  questions: Question[],
): Answers[] {
  const ansible = needProgram(context, 'ansible-playbook', 'ansible-core 2.19');
  const python = join(dirname(realpathSync(ansible)), 'python3');
  const unshare = needProgram(context, 'unshare', 'util-linux');
  const root = scratchFolder();
  const cases = questions.map(({ source, ...rest }, index) => ({
    ...rest,
    hostsFile: writeSource(join(root, String(index)), source),
  }));
  execFileSync(unshare, [process.getuid?.() ? '-rn' : '-n', python, '-B', SCRIPT], {
    cwd: root,
    input: JSON.stringify(cases),
    maxBuffer: 2 ** 28,
    stdio: 'pipe',
    env: {
      HOME: root,
      LC_ALL: 'C.UTF-8',
      ANSIBLE_DEPRECATION_WARNINGS: 'false',
      ANSIBLE_INVENTORY_ENABLED: 'yaml,ini',
      ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS: 'ignore',
    },
  });
  return JSON.parse(readFileSync(join(root, 'answers.json'), 'utf8'));
}

/** A value in the form of Ansible's answers, in which 1.0 is not 1. */
export function asAnswer(value: Value): { value: unknown } {
  const plain = (item: Value): unknown => {
    if (item instanceof Float) return { float: item.value };
    if (item instanceof Map)
      return Object.fromEntries([...item].map(([key, inner]) => [key, plain(inner)]));
    return Array.isArray(item) ? item.map(plain) : item;
  };
  return { value: plain(value) };
}
