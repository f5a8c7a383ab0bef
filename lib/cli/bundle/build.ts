import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { packBundle, readEdits, SECRETS_NOTE } from '@/lib/core/carry';
import { decodeFile } from '@/lib/core/inventory';
import { BUNDLE_FILE, InputError } from '@/lib/core/model';
import { readPlan } from '@/lib/core/plan';
import { openMirror } from '../mirror/folder';
import { EXIT, print, warn } from '../output';
import { readRawFile } from '../read-files';

interface Options {
  out: string;
  includeSecrets?: boolean;
  mirror?: string;
}

function readFrom<Value>(folder: string, name: string, read: (text: string) => Value): Value {
  const file = join(folder, name);
  if (!existsSync(file)) {
    const cause = 'there is no such file. Name a folder that quorate plan --out wrote';
    throw new InputError({ file, cause });
  }
  try {
    return read(decodeFile(readRawFile(file)).text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((problem) => ({ ...problem, file })));
  }
}

function build(folder: string, { out, includeSecrets = false, mirror }: Options): void {
  const stored = readFrom(folder, BUNDLE_FILE.plan, (planText) => ({
    planText,
    plan: readPlan(planText),
  }));
  if (stored.plan.verdict === 'blocked') {
    warn(['This plan is blocked, so it cannot be bundled. Its runbook gives the findings.']);
    process.exitCode = EXIT.blocked;
    return;
  }
  const { bytes, manifest } = packBundle({
    ...stored,
    edits: readFrom(folder, BUNDLE_FILE.edits, (text) => readEdits(text, stored.plan)),
    includeSecrets,
    mirror: mirror === undefined ? undefined : openMirror(mirror).digest,
    runbook: { mark: 'DRAFT' },
    runner: readFileSync(join(dirname(fileURLToPath(import.meta.url)), 'runner.mjs')),
  });
  try {
    writeFileSync(out, bytes, { mode: manifest.secrets === 'included' ? 0o600 : 0o666 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError({ file: out, cause: `the bundle could not be written (${code})` });
  }
  if (manifest.secrets !== 'none') warn([`warning: ${SECRETS_NOTE[manifest.secrets]}`]);
  print([`Wrote ${out}, an unapproved draft of plan ${manifest.digest}.`]);
}

export function registerBundleBuild(bundle: Command): void {
  bundle
    .command('build')
    .description('pack what plan --out wrote, as an unapproved draft')
    .argument('<plan-folder>', 'the folder that quorate plan --out wrote')
    .requiredOption('--out <file>', 'the bundle to write, a .tar.gz')
    .option('--include-secrets', 'also pack any new secret that the plan writes into the inventory')
    .option('--mirror <folder>', 'name this prepared mirror in the bundle')
    .action(build);
}
