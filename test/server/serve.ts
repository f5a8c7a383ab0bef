// The built `quorate serve`, as a real process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const temporaryFolder = () => mkdtempSync(join(tmpdir(), 'quorate-serve-'));

export function spawnQuorate(args: string[], env = {}, checkout = '.') {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DATABASE_URL|QUORATE_)/.test(name),
  );
  const child = spawn(process.execPath, ['bin/quorate.js', ...args], {
    cwd: checkout,
    env: { ...Object.fromEntries(inherited), ...env, NODE_ENV: 'production' },
  });
  let output = '';
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  const ready = new Promise<string>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const origin = /is ready at (\S+)\n/.exec(output)?.[1];
        if (origin) resolve(origin);
      });
    }
  });
  return {
    pid: child.pid!,
    ready,
    ended,
    output: () => output,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

export const spawnServe = (args: string[], env = {}, checkout = '.') =>
  spawnQuorate(['serve', '--port', '0', ...args], env, checkout);

export async function serve(args: string[], env = {}, checkout = '.') {
  const server = spawnServe(args, env, checkout);
  const first = await Promise.race([server.ready, server.ended]);
  if (typeof first !== 'string') throw new Error(`quorate serve ended:\n${first.output}`);
  return { ...server, origin: first, port: new URL(first).port };
}
