// What a fresh clone needs before it can run. Imports nothing that has to be installed first.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const BUILD_STAMP = join(ROOT, 'dist/sources.sha256');
const SOURCES = [
  'app',
  'components',
  'lib',
  'prisma',
  'scripts',
  'instrumentation-client.ts',
  'next.config.js',
  'postcss.config.js',
  'package-lock.json',
  'tsconfig.json',
];
const NOT_BUILT_FROM = /\.test\.tsx?$|[\\/]generated$/;

/** Runs a program, and ends this process if it fails. */
export function run(program, args, cwd = ROOT) {
  const result = spawnSync(program, args, {
    cwd,
    // Scripts read the tarball's name from the standard output of `npm pack`.
    stdio: ['inherit', process.env.QUORATE_PACKAGING ? process.stderr : 'inherit', 'inherit'],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' },
  });
  if (result.error) console.error(`Could not run ${program}: ${result.error.message}`);
  if (result.status !== 0) process.exit(result.status ?? 1);
}

export function runNode(script, ...args) {
  run(process.execPath, [script, ...args]);
}

export function lockedPackages(path) {
  const file = join(ROOT, path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

export function installIfNeeded() {
  const installed = lockedPackages('node_modules/.package-lock.json');
  const complete = Object.entries(lockedPackages('package-lock.json')).every(
    ([path, wanted]) =>
      path === '' ||
      wanted.optional ||
      (wanted.devOptional && !installed[path]) ||
      installed[path]?.version === wanted.version,
  );
  if (complete) return;
  console.error('Installing packages…');
  run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund']);
}

function hashTree(hash, path) {
  const absolute = join(ROOT, path);
  if (NOT_BUILT_FROM.test(path) || !existsSync(absolute)) return;
  if (statSync(absolute).isDirectory()) {
    for (const name of readdirSync(absolute).sort()) hashTree(hash, join(path, name));
  } else {
    hash.update(`${path}\0`).update(readFileSync(absolute));
  }
}

function sourcesChecksum() {
  const hash = createHash('sha256');
  for (const path of SOURCES) hashTree(hash, path);
  return hash.digest('hex');
}

export function build() {
  const checksum = sourcesChecksum();
  rmSync(BUILD_STAMP, { force: true });
  runNode('scripts/generate-client.js');
  runNode('scripts/build-cli.js');
  runNode('scripts/build-server.js');
  runNode('node_modules/next/dist/bin/next', 'build');
  writeFileSync(BUILD_STAMP, checksum);
}

export function buildIfNeeded() {
  const built = existsSync(BUILD_STAMP) && existsSync(join(ROOT, '.next/BUILD_ID'));
  if (built && readFileSync(BUILD_STAMP, 'utf8') === sourcesChecksum()) return;
  console.error('Building…');
  build();
}
