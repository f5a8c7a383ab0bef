import { homedir } from 'node:os';
import {
  adHocArgv,
  ANSIBLE_DEFAULTS,
  framedScript,
  INVENTORY,
  PLAIN_OUTPUT,
  rawArguments,
  SHELL,
  type Method,
} from '@/lib/core/carry';
import type { Plan } from '@/lib/core/model';
import type { Connection } from './connection';

export type Runnable = Exclude<Method, { by: 'edit' | 'person' }>;

export interface Invocation {
  argv: string[];
  env: Record<string, string>;
  /** The script runs on this host, and its output comes back in a frame. */
  host?: string;
}

function unsetDefaults(): Record<string, string> {
  const unset = Object.entries(ANSIBLE_DEFAULTS).filter(([name]) => !process.env[name]);
  return Object.fromEntries(unset);
}

/** What a shell would have done to a container's mounts. */
export function withHome(argv: readonly string[]): string[] {
  return argv.map((word, index) =>
    argv[index - 1] === '-v' && word.startsWith('~/') ? homedir() + word.slice(1) : word,
  );
}

/** The programs to run for a step, one after another. */
export function invocationsOf(
  plan: Plan,
  method: Runnable,
  hostsPath: string,
  { flags, settings, passwords }: Connection,
): Invocation[] {
  const env = { ...unsetDefaults(), ...PLAIN_OUTPUT, ...passwords };
  const filledIn = (argv: readonly string[]): string[] =>
    withHome(argv).map((word) => (word === INVENTORY ? hostsPath : word));
  if (method.by === 'playbook') {
    const argv = filledIn(method.argv);
    const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
    return [{ argv: argv.toSpliced(end, 0, ...flags), env }];
  }
  if (method.by === 'controller') {
    const inventory = { QUORATE_INVENTORY: hostsPath, ANSIBLE_INVENTORY: hostsPath };
    const argv = ['sh', '-c', `exec ${SHELL} "$1" 2>&1`, 'sh', method.script];
    return [{ argv, env: { ...env, ...settings, ...inventory } }];
  }
  const script = rawArguments(Buffer.from(framedScript(method.script)).toString('base64'));
  const call = [...filledIn(adHocArgv(plan)), ...flags];
  return method.hosts.map((host) => ({
    argv: [...call, `--limit=${host}`, '-m', 'raw', '-a', script],
    env,
    host,
  }));
}
