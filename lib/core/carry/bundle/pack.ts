import { sha256Hex } from '../../inventory';
import {
  AT_THE_NODE,
  BUNDLE_FILE,
  type Approval,
  type Edits,
  type Manifest,
  type Plan,
  type RawFile,
  type RunbookContext,
} from '../../model';
import { runbookHtml, runbookMarkdown, sheetHtml } from '../../render';
import { packArchive } from './archive';
import { holdsSecret, isWithheld, withholdSecrets, writeEdits } from './edits';
import { writeJson } from './json';
import { nodeScript } from './node';
import { readmeOf } from './readme';
import { runScript } from './script';

// Not in BUNDLE_FILE, whose files every bundle must hold: older ones lack it.
const SHEET_FILE = 'sheet.html';

export interface BundleRequest {
  plan: Plan;
  /** The plan as it was stored. It may hold fields that this release does not know. */
  planText: string;
  edits: Edits;
  includeSecrets: boolean;
  runbook: RunbookContext;
  /** The single-file runner. */
  runner: Uint8Array;
  /** The digest of a prepared mirror, which the signature then covers. */
  mirror?: string;
  signed?: { approval: Approval; sign(bytes: Uint8Array): Uint8Array };
}

export interface PackedBundle {
  /** Of the one folder inside. */
  name: string;
  bytes: Uint8Array;
  manifest: Manifest;
}

function secretsIn({ steps, rewinds = [] }: Edits): Manifest['secrets'] {
  if ([...steps, ...rewinds].some(holdsSecret)) return 'included';
  return steps.some(isWithheld) ? 'withheld' : 'none';
}

function diffsOf({ steps }: Plan): [string, string][] {
  return steps.flatMap((step, index): [string, string][] =>
    step.kind === 'inventory' ? [[`diffs/step-${index + 1}.patch`, step.patch]] : [],
  );
}

export function packBundle(request: BundleRequest): PackedBundle {
  const { plan, signed } = request;
  const edits = request.includeSecrets ? request.edits : withholdSecrets(request.edits);
  const approval = signed?.approval ?? null;
  const manifest: Manifest = {
    formatVersion: 1,
    digest: plan.digest,
    secrets: secretsIn(edits),
    mirror: request.mirror,
    approval,
  };
  const texts: [string, string][] = [
    [BUNDLE_FILE.readme, readmeOf(plan, manifest)],
    [BUNDLE_FILE.manifest, writeJson(manifest)],
    [BUNDLE_FILE.plan, request.planText],
    [BUNDLE_FILE.edits, writeEdits(edits)],
    [BUNDLE_FILE.markdown, runbookMarkdown(plan, request.runbook)],
    [BUNDLE_FILE.html, runbookHtml(plan, request.runbook)],
    [SHEET_FILE, sheetHtml(plan, request.runbook)],
    [BUNDLE_FILE.script, runScript(plan, edits, manifest)],
    ...diffsOf(plan),
  ];
  if (plan.nodeJobs) texts.push([AT_THE_NODE.script, nodeScript(plan.nodeJobs, manifest)]);
  const files: RawFile[] = [
    ...texts.map(([path, text]) => ({ path, bytes: Buffer.from(text) })),
    { path: BUNDLE_FILE.runner, bytes: request.runner },
  ];
  const checksums = Buffer.from(
    files.map(({ path, bytes }) => `${sha256Hex(bytes)}  ${path}\n`).join(''),
  );
  files.push({ path: BUNDLE_FILE.checksums, bytes: checksums });
  if (signed) files.push({ path: BUNDLE_FILE.signature, bytes: signed.sign(checksums) });

  const name = approval
    ? `${approval.change}-r${approval.revision}`
    : `draft-${plan.digest.slice(7, 19)}`;
  const inFolder = files.map(({ path, bytes }) => ({ path: `${name}/${path}`, bytes }));
  return { name, manifest, bytes: packArchive(inFolder, manifest.secrets === 'included') };
}
