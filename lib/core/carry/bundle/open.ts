import { sha256Hex } from '../../inventory';
import {
  BUNDLE_FILE,
  InputError,
  locate,
  manifestSchema,
  type Edits,
  type Manifest,
  type Plan,
  type Problem,
} from '../../model';
import { readPlan } from '../../plan';
import { readEdits } from './edits';
import { readJson } from './json';

/** The bundle is not as it was made. */
export class BundleDamage extends InputError {}

export interface Bundle {
  manifest: Manifest;
  plan: Plan;
  edits: Edits;
  /** What the signature covers, which in turn covers every other file. */
  checksums: Uint8Array;
  signature: Uint8Array | undefined;
}

export interface BundleFiles {
  read(path: string): Uint8Array | undefined;
  /** All that an archive holds. A folder may have gained other files, which are never read. */
  paths?: readonly string[];
}

const OWN_CHECKS: string[] = [BUNDLE_FILE.checksums, BUNDLE_FILE.signature];
const REQUIRED = Object.values(BUNDLE_FILE).filter((path) => !OWN_CHECKS.includes(path));

const decode = (bytes: Uint8Array | undefined): string => new TextDecoder().decode(bytes);

function damageIn(files: BundleFiles, checksums: string): Problem[] {
  const problems: Problem[] = [];
  const listed = new Set<string>();
  checksums.split(/(?<=\n)/).forEach((text, index) => {
    const [, checksum, file] = /^([0-9a-f]{64}) {2}((?:diffs\/)?\w[\w.-]*)\n$/.exec(text) ?? [];
    if (file === undefined) {
      const cause = 'this is not a checksum and a file’s name';
      problems.push({ file: BUNDLE_FILE.checksums, line: index + 1, cause });
      return;
    }
    listed.add(file);
    const bytes = files.read(file);
    if (!bytes) problems.push({ file, cause: 'this file is missing' });
    else if (sha256Hex(bytes) !== checksum)
      problems.push({ file, cause: 'this file does not match its checksum' });
  });
  for (const file of new Set([...REQUIRED, ...(files.paths ?? [])])) {
    if (!listed.has(file) && !OWN_CHECKS.includes(file))
      problems.push({ file, cause: `this file is not listed in ${BUNDLE_FILE.checksums}` });
  }
  return problems;
}

function readContents(files: BundleFiles): Pick<Bundle, 'manifest' | 'plan' | 'edits'> {
  const text = (path: string): string => decode(files.read(path));
  const manifest = readJson(BUNDLE_FILE.manifest, text(BUNDLE_FILE.manifest), manifestSchema);
  let plan: Plan;
  try {
    plan = readPlan(text(BUNDLE_FILE.plan));
  } catch (error) {
    throw locate(error, { file: BUNDLE_FILE.plan });
  }
  if (plan.digest !== manifest.digest) {
    const cause = `this is not the plan that ${BUNDLE_FILE.manifest} names`;
    throw new InputError({ file: BUNDLE_FILE.plan, cause });
  }
  return { manifest, plan, edits: readEdits(text(BUNDLE_FILE.edits), plan) };
}

/** Checks every checksum and the plan's digest. The signature is the caller's to check. */
export function openBundle(files: BundleFiles): Bundle {
  const checksums = files.read(BUNDLE_FILE.checksums);
  if (!checksums) {
    const cause = 'this file is missing, so this is no Quorate bundle, or a damaged one';
    throw new BundleDamage({ file: BUNDLE_FILE.checksums, cause });
  }
  const damage = damageIn(files, decode(checksums));
  if (damage.length > 0) throw new BundleDamage(damage);
  try {
    return { ...readContents(files), checksums, signature: files.read(BUNDLE_FILE.signature) };
  } catch (error) {
    throw error instanceof InputError ? new BundleDamage(error.problems) : error;
  }
}
