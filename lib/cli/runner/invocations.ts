import {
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

/** The programs to run for a step, one after another. */
export function invocationsOf(
  plan: Plan,
  method: Runnable,
  hostsPath: string,
  { flags, settings, passwords }: Connection,
): Invocation[] {
  const env = { ...unsetDefaults(), ...PLAIN_OUTPUT, ...passwords };
  if (method.by === 'playbook') {
    const argv = method.argv.map((word) => (word === INVENTORY ? hostsPath : word));
    const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
    return [{ argv: argv.toSpliced(end, 0, ...flags), env }];
  }
  if (method.by === 'controller') {
    const inventory = { QUORATE_INVENTORY: hostsPath, ANSIBLE_INVENTORY: hostsPath };
    const argv = ['sh', '-c', `exec ${SHELL} "$1" 2>&1`, 'sh', method.script];
    return [{ argv, env: { ...env, ...settings, ...inventory } }];
  }
  const script = rawArguments(Buffer.from(framedScript(method.script)).toString('base64'));
  const options = ['-i', hostsPath, '-b', ...(plan.inventory.ansibleOptions ?? []), ...flags];
  return method.hosts.map((host) => ({
    argv: ['ansible', 'all', ...options, `--limit=${host}`, '-m', 'raw', '-a', script],
    env,
    host,
  }));
}
