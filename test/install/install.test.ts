// Installs Quorate as a user would, deletes the checkout, and uses what is left.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test } from 'vitest';
import { add, hostsIni } from '../plans';

// What npm and Vitest tell their children would steer the npm that is under test.
const ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_(registry|cache|userconfig)$)|NODE_ENV$|DATABASE_URL$|QUORATE_)/.test(name),
  ),
);

async function run(cwd, program, ...args) {
  const options = { cwd, env: ENV, maxBuffer: 2 ** 26 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** A repository of its own with the working tree's files, and nothing installed or built. */
async function freshCheckout(context) {
  const folder = mkdtempSync(join(tmpdir(), 'quorate-install-'));
  // Under root, Postgres runs as another user, who must reach the data folder.
  chmodSync(folder, 0o755);
  context.onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const checkout = join(folder, 'checkout');
  const listed = await run(
    '.',
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const path of listed.split('\0').filter(existsSync)) cpSync(path, join(checkout, path));
  await run(checkout, 'git', 'init', '-q');
  await run(checkout, 'git', 'add', '.');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  await run(checkout, 'git', ...author, 'commit', '-qm', 'Install');
  return { folder, checkout };
}

async function installGlobally(folder, source) {
  const prefix = join(folder, 'prefix');
  mkdirSync(prefix);
  await run(folder, 'npm', 'install', '-g', '--prefix', prefix, '--no-audit', '--no-fund', source);
  return join(prefix, 'bin/quorate');
}

async function expectToPlan({ expect }, quorate, folder) {
  writeFileSync(join(folder, 'hosts.ini'), hostsIni());
  writeFileSync(
    join(folder, 'change.json'),
    JSON.stringify({ title: 'w4', operations: [add('w4')] }),
  );
  const options = ['--kubespray', 'v2.30.0', '--change', 'change.json', '--out', 'out', '--json'];
  const plan = JSON.parse(await run(folder, quorate, 'plan', 'hosts.ini', ...options));
  expect(plan.steps.flatMap(({ argv }) => argv ?? [])).toContain('--limit=w4');
  await run(folder, quorate, 'bundle', 'build', 'out', '--out', 'bundle');
  expect(await run(folder, quorate, 'bundle', 'verify', 'bundle', '--json')).toContain(plan.digest);
}

async function expectToServe({ expect }, quorate, folder) {
  const options = ['--port', '0', '--data-dir', join(folder, 'data')];
  const server = spawn(quorate, ['serve', ...options], { cwd: folder, env: ENV });
  const closed = once(server, 'close');
  try {
    let output = '';
    const origin = await new Promise((resolve, reject) => {
      const read = (chunk) => {
        const ready = /is ready at (\S+)\n/.exec((output += chunk));
        if (ready) resolve(ready[1]);
      };
      server.stdout.on('data', read);
      server.stderr.on('data', read);
      closed.then(() => reject(new Error(output)));
    });
    // Only the database can tell that there is no account yet.
    const page = await fetch(`${origin}/sign-in`);
    expect(new URL(page.url).pathname, output).toBe('/setup');
    expect(page.status, output).toBe(200);
    const [, script] = /<script src="([^"]+)"/.exec(await page.text());
    expect((await fetch(origin + script)).status).toBe(200);
    expect((await fetch(`${origin}/api/health`)).status).toBe(200);
  } finally {
    server.kill();
    await closed;
  }
}

test.concurrent('the tarball of npm pack works with the checkout gone', async (context) => {
  const { folder, checkout } = await freshCheckout(context);
  // The test below builds from nothing, so this one may start from what is installed and built.
  // Vitest's caches change while other tests run.
  const modules = readdirSync('node_modules').filter((name) => !/^\..*vite/.test(name));
  const built = [...modules.map((name) => `node_modules/${name}`), '.next', 'dist'];
  await run('.', 'cp', '-a', '--parents', ...built.filter(existsSync), checkout);
  writeFileSync(join(checkout, '.env'), 'QUORATE_SECRET=stays-here\n');
  await run(checkout, 'npm', 'pack', '--pack-destination', folder);
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'));
  rmSync(checkout, { recursive: true });
  const quorate = await installGlobally(folder, join(folder, tarball));
  const installed = readdirSync(join(folder, 'prefix/lib/node_modules/quorate'));
  context.expect(installed).not.toContain('.env');
  await expectToPlan(context, quorate, folder);
  await expectToServe(context, quorate, folder);
});

test.concurrent('an install from a git URL works with the checkout gone', async (context) => {
  const { folder, checkout } = await freshCheckout(context);
  const quorate = await installGlobally(folder, `git+file://${checkout}`);
  rmSync(checkout, { recursive: true });
  await expectToPlan(context, quorate, folder);
  await expectToServe(context, quorate, folder);
});
