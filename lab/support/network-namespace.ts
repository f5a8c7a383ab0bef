import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { needProgram } from './programs';

export async function outcomeOf(child) {
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  child.stderr.on('data', (chunk) => (output += chunk));
  const [status] = await once(child, 'close');
  return { ok: status === 0, output };
}

/** A network with nothing but loopback, and a scratch folder. Both end with the test. */
export async function openNamespace(context) {
  const unshare = needProgram(context, 'unshare', 'util-linux');
  const nsenter = needProgram(context, 'nsenter', 'util-linux');
  const ip = needProgram(context, 'ip', 'iproute2');
  const isRoot = process.getuid() === 0;
  const folder = mkdtempSync(join(tmpdir(), 'quorate-lab-'));

  const holder = spawn(unshare, [isRoot ? '-n' : '-rn', 'sh', '-c', 'echo ready && exec cat']);
  const children = new Set([holder]);
  context.onTestFinished(async () => {
    const alive = [...children].filter((child) => child.kill('SIGKILL'));
    await Promise.all(alive.map((child) => once(child, 'exit')));
    rmSync(folder, { recursive: true, force: true });
  });
  await new Promise((resolve, reject) => {
    holder.stdout.once('data', resolve);
    holder.once('exit', () => reject(new Error('unshare could not make a network namespace')));
  });

  const enter = [
    '-t',
    String(holder.pid),
    '-n',
    ...(isRoot ? [] : ['-U', '--preserve-credentials']),
  ];
  const start = (argv, options = {}) => {
    const child = spawn(nsenter, [...enter, ...argv], {
      cwd: folder,
      stdio: ['ignore', 'pipe', 'pipe'],
      ...options,
      env: {
        PATH: process.env.PATH,
        HOME: folder,
        USER: 'root',
        LC_ALL: 'C.UTF-8',
        ...options.env,
      },
    });
    children.add(child);
    child.once('exit', () => children.delete(child));
    return child;
  };
  const run = (argv, options) => outcomeOf(start(argv, options));
  const must = async (argv) => {
    const { ok, output } = await run(argv);
    if (!ok) throw new Error(`${argv.join(' ')}: ${output}`);
  };

  await must([ip, 'link', 'set', 'lo', 'up']);
  const addAddress = (address) => must([ip, 'addr', 'add', `${address}/32`, 'dev', 'lo']);
  return { folder, start, run, must, addAddress };
}
