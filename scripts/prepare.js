// npm runs this after `npm ci`, before `npm pack`, and in its own clone when it installs from git.
// Only a package needs the build.
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  unlinkSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { buildIfNeeded, installIfNeeded, lockedPackages, ROOT, run, runNode } from './setup.js';
import { unlinkExternals } from './unlink-externals.js';

const { env } = process;
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
const globalFolder = join(env.npm_config_global_prefix ?? '', 'lib/node_modules/quorate');
const isGitInstall = basename(ROOT).startsWith('git-clone');
const isPackaging = isGitInstall || isGlobal || ['pack', 'publish'].includes(env.npm_command);

/** Our own `npm ci` must not inherit what the user asked of npm, such as -g or --dry-run. */
function forgetNpmOptions() {
  const inherited = /^npm_config_(global|location|(global_|local_)?prefix|dry_run|omit|json)$/i;
  for (const name of Object.keys(env)) if (inherited.test(name)) delete env[name];
}

/**
 * With `npm install -g` from git, npm's first pass puts a link to its temporary clone where the
 * package belongs, while it is still unpacking the dependencies there. Whatever went through that
 * link would vanish with the clone.
 */
function replaceLinkWithFolder() {
  if (!lstatSync(globalFolder, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(globalFolder);
  // A slow or retried download fails the whole install if its folder has gone meanwhile.
  for (const [path, { dev }] of Object.entries(lockedPackages('package-lock.json')))
    if (!dev) mkdirSync(join(globalFolder, path), { recursive: true });
}

/** npm may still be writing to the damaged folder, so that is moved aside and not emptied. */
function restoreDependencies() {
  const staging = mkdtempSync(join(globalFolder, '.staging-'));
  for (const name of ['package.json', 'package-lock.json']) {
    copyFileSync(join(ROOT, name), join(staging, name));
  }
  run('npm', ['ci', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund'], staging);
  const modules = join(globalFolder, 'node_modules');
  if (existsSync(modules)) renameSync(modules, join(staging, 'damaged'));
  renameSync(join(staging, 'node_modules'), modules);
  rmSync(staging, { recursive: true, maxRetries: 5 });
}

function buildPackage() {
  env.QUORATE_PACKAGING = '1';
  forgetNpmOptions();
  installIfNeeded();
  buildIfNeeded();
  unlinkExternals(join(ROOT, '.next'));
}

if (!isPackaging || env.QUORATE_PACKAGING) {
  runNode('scripts/generate-client.js');
} else if (!isGitInstall || !isGlobal) {
  buildPackage();
} else if (env._PACOTE_NO_PREPARE_) {
  replaceLinkWithFolder();
} else {
  buildPackage();
  restoreDependencies();
}
