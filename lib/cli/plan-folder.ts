import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { describeEdits, writeEdits } from '@/lib/core/carry';
import { encodeFile, isOutside, netPatch } from '@/lib/core/inventory';
import {
  InputError,
  type InventorySource,
  type PlanResult,
  type Problem,
  type RawFile,
} from '@/lib/core/model';
import { runbookHtml, runbookMarkdown, sheetHtml } from '@/lib/core/render';

const OUTPUT = [
  'plan.json',
  'edits.json',
  'change.patch',
  'runbook.md',
  'runbook.html',
  'sheet.html',
  'final-inventory',
];
const NEVER_COPIED = new Set(['credentials', 'artifacts', '.git', '.quorate']);
// More than this beside a hosts file means that its folder is not just an inventory's.
const MOST_OTHER_FILES = 500;
const MOST_OTHER_BYTES = 20 * 1024 * 1024;

const isInside = (path: string, folder: string): boolean =>
  (resolve(path) + sep).startsWith(resolve(folder) + sep);

/** The folder's files that Ansible does not read, such as `patches/`. Undefined if there are too many. */
function otherFiles(folder: string, read: InventorySource, out: string): RawFile[] | undefined {
  const known = new Set(read.files.map(({ path }) => path));
  const ownOutput = OUTPUT.map((name) => resolve(out, name));
  const paths: string[] = [];
  let size = 0;
  const pending = [''];
  for (const parent of pending) {
    for (const entry of readdirSync(join(folder, parent), { withFileTypes: true })) {
      const path = parent === '' ? entry.name : `${parent}/${entry.name}`;
      if (
        NEVER_COPIED.has(entry.name) ||
        known.has(path) ||
        ownOutput.includes(resolve(folder, path))
      )
        continue;
      if (entry.isDirectory()) pending.push(path);
      if (entry.isFile()) {
        paths.push(path);
        size += statSync(join(folder, path)).size;
      }
      if (paths.length > MOST_OTHER_FILES || size > MOST_OTHER_BYTES) return undefined;
    }
  }
  return paths.map((path) => ({ path, bytes: readFileSync(join(folder, path)) }));
}

function clearFinalInventory(out: string, target: string, hostsPath: string): void {
  if (!existsSync(target)) return;
  if (isInside(hostsPath, target) || !existsSync(join(out, 'plan.json'))) {
    const cause = 'writing the plan would overwrite this folder. Choose another --out';
    throw new InputError({ file: target, cause });
  }
  rmSync(target, { recursive: true });
}

function write(
  out: string,
  result: PlanResult,
  hostsPath: string,
  start: InventorySource,
): Problem[] {
  const { plan, finalInventory } = result;
  const target = join(out, 'final-inventory');
  const others = otherFiles(dirname(hostsPath), start, out);
  clearFinalInventory(out, target, hostsPath);

  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, 'plan.json'), `${JSON.stringify(plan, null, 2)}\n`);
  writeFileSync(join(out, 'runbook.md'), runbookMarkdown(plan, { mark: 'DRAFT' }));
  writeFileSync(join(out, 'runbook.html'), runbookHtml(plan, { mark: 'DRAFT' }));
  writeFileSync(join(out, 'sheet.html'), sheetHtml(plan, { mark: 'DRAFT' }));
  const steps = [...result.inventories].map(([id, { source }]) => ({ id, source }));
  // A secret that the change itself writes is in here.
  writeFileSync(join(out, 'edits.json'), writeEdits(describeEdits(start, steps)), { mode: 0o600 });
  const patch = netPatch(start, finalInventory.source);
  writeFileSync(join(out, 'change.patch'), patch, { mode: 0o600 });
  const edited = finalInventory.source.files
    .filter(({ path }) => !isOutside(path))
    .map((file) => ({
      path: file.path,
      bytes: encodeFile(file),
    }));
  // Unlike the plan, these files hold the inventory's secrets.
  mkdirSync(target, { mode: 0o700 });
  for (const { path, bytes } of [...(others ?? []), ...edited]) {
    mkdirSync(dirname(join(target, path)), { recursive: true });
    writeFileSync(join(target, path), bytes);
  }
  const cause =
    'the folder of the hosts file holds much else, so only the inventory’s own files were copied';
  return others ? [] : [{ file: target, cause }];
}

/** Writes what `--out` promises, and answers with warnings. */
export function writePlanFolder(
  out: string,
  result: PlanResult,
  hostsPath: string,
  start: InventorySource,
): Problem[] {
  try {
    return write(out, result, hostsPath, start);
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new InputError({ file: path ?? out, cause: `the plan could not be written (${code})` });
  }
}
