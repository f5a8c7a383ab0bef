import { sign } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { User } from '@/lib/contract/accounts';
import type { BundleQuery } from '@/lib/contract/bundles';
import { describeEdits, packBundle, type JudgedState } from '@/lib/core/carry';
import type { Approval, Edits, Unmet } from '@/lib/core/model';
import { demand } from '../api/authorise';
import type { FileReply } from '../api/route';
import { audit } from '../audit';
import { loadPlan, type LoadedPlan } from '../changes/plans';
import { runbookContext } from '../changes/runbook';
import { judgedState } from '../changes/state';
import { NOT_SUBMITTED, passGate, withChange, type ChangeRow } from '../changes/store';
import { loadSource } from '../clusters/inventories';
import { db } from '../db/client';
import { canDownloadInventory } from '../permissions';
import { standingOf } from '../repository/starting-state';
import { approvalOf, whyUnsigned } from './approval';
import { signingKey } from './signing-key';

const REFUSAL = 'No bundle was made.';

function readRunner(): Promise<Uint8Array> {
  return readFile(
    /* turbopackIgnore: true */ join(process.env.QUORATE_DIST ?? 'dist', 'runner.mjs'),
  );
}

async function editsOf(row: ChangeRow, { plan, inventoryAfter }: LoadedPlan): Promise<Edits> {
  const steps = [];
  for (const { id, kind } of plan.steps) {
    if (kind === 'inventory') steps.push({ id, source: await inventoryAfter(id) });
  }
  const { differs, state, inForce } = await standingOf(db(), row);
  const pushed = differs
    ? { source: await loadSource(inForce), holdsEdit: state === 'edited' }
    : undefined;
  return describeEdits(await inventoryAfter(null), steps, pushed);
}

function exportGate(row: ChangeRow, state: JudgedState, query: BundleQuery): Unmet[] {
  const unmet = query.unapproved === 'refuse' ? whyUnsigned(state) : [];
  if (state.plan.verdict === 'blocked')
    unmet.push({ code: 'blocked', cause: 'The plan is blocked.' });
  if (query.revision !== undefined && query.revision !== String(row.revision)) {
    const cause = `The newest revision is ${row.revision}, and only that one can run.`;
    unmet.push({ code: 'wrong-revision', cause });
  }
  return unmet;
}

/** Judged under the cluster's lock, so that the approval is that of the plan beside it. */
function judgeExport(
  user: User,
  changeId: string,
  query: BundleQuery,
): Promise<{ row: ChangeRow; planText: string; approval: Approval | null }> {
  return withChange(changeId, async (tx, row) => {
    if (query.secrets === 'include') demand(canDownloadInventory, user, row.clusterId);
    const state = await judgedState(tx, row);
    passGate(REFUSAL, state ? exportGate(row, state, query) : NOT_SUBMITTED);
    const where = { id: state!.revisionId };
    const { text } = await tx.planRevision.findUniqueOrThrow({ where, select: { text: true } });
    const signs = whyUnsigned(state!).length === 0;
    return {
      row,
      planText: text,
      approval: signs ? await approvalOf(tx, row, state!, user) : null,
    };
  });
}

export async function exportBundle(
  user: User,
  changeId: string,
  query: BundleQuery,
): Promise<FileReply> {
  const { row, planText, approval } = await judgeExport(user, changeId, query);
  const loaded = await loadPlan(row, String(row.revision));
  const { name, bytes, manifest } = packBundle({
    plan: loaded.plan,
    planText,
    edits: await editsOf(row, loaded),
    includeSecrets: query.secrets === 'include',
    runbook: await runbookContext(row, loaded),
    runner: await readRunner(),
    mirror: query.mirror,
    signed: approval ? { approval, sign: (sums) => sign(null, sums, signingKey()) } : undefined,
  });
  const { digest, secrets } = manifest;
  const detail = {
    revision: row.revision,
    digest,
    signed: approval ? 'yes' : 'no',
    secrets,
    ...(query.mirror && { mirror: query.mirror }),
  };
  await audit(db(), user, 'bundle.exported', { clusterId: row.clusterId, changeId }, detail);
  return { name: `${name}.tar.gz`, type: 'application/gzip', content: bytes };
}
