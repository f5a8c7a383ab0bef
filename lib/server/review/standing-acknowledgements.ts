// A finding that an inventory file causes on every plan is acknowledged once, until that file changes.
import type { User } from '@/lib/contract/accounts';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import {
  inventorySourceSchema,
  type Finding,
  type InventorySource,
  type Plan,
} from '@/lib/core/model';
import { audit } from '../audit';
import { loadCluster, loadInventory, loadRevision, lockCluster } from '../clusters/inventories';
import { db, type Transaction } from '../db/client';
import { fingerprint, unseal } from '../encryption';
import { found } from '../errors';

interface ChangeKey {
  id: string;
  clusterId: string;
}

interface Row extends Omit<StandingAcknowledgement, 'at'> {
  at: Date;
  fingerprint: string;
}

/** Keyed, because a plain hash of a file would let its passwords be guessed. */
function fingerprintOf(source: InventorySource, paths: string[]): string {
  const texts = new Map(source.files.map(({ path, text }) => [path, text]));
  const contents = paths.toSorted().map((path) => [path, texts.get(path) ?? null]);
  return fingerprint('acknowledged-files', JSON.stringify(contents));
}

/** Newest first. Each counts on the same terms as the approval that it came with. */
function loadRows(tx: Transaction, clusterId: string): Promise<Row[]> {
  return tx.$queryRaw<Row[]>`
    SELECT standing.id, "findingId" AS finding, rule, standing.message, files, fingerprint, reason,
      json_build_object('id', person.id, 'name', person.name) AS "by", decision."createdAt" AS "at"
    FROM "StandingAcknowledgement" standing
    JOIN "Acknowledgement" USING ("decisionId", "findingId")
    JOIN "Decision" decision ON decision.id = "decisionId"
    JOIN "User" person ON person.id = decision."userId"
    JOIN "PlanRevision" plan ON plan.id = decision."planRevisionId"
    JOIN "Change" change ON change.id = plan."changeId"
    LEFT JOIN "ClusterPolicy" policy ON policy."clusterId" = change."clusterId"
    WHERE change."clusterId" = ${clusterId} AND "withdrawnAt" IS NULL
      AND person."deactivatedAt" IS NULL AND (NOT decision.own OR policy."selfApproval")
    ORDER BY decision."createdAt" DESC`;
}

function holdingIn(sources: InventorySource[], rows: Row[]): StandingAcknowledgement[] {
  return rows
    .filter((row) => sources.every((one) => fingerprintOf(one, row.files) === row.fingerprint))
    .map(({ fingerprint, at, ...row }) => ({ ...row, at: at.toISOString() }));
}

/** The inventory before a submitted plan, and after it. */
async function inventoriesOf(
  tx: Transaction,
  changeId: string,
  number: number,
): Promise<[InventorySource, InventorySource]> {
  const { base, finalInventory } = await tx.planRevision.findUniqueOrThrow({
    where: { changeId_number: { changeId, number } },
    select: { base: true, finalInventory: true },
  });
  return [(await loadInventory(base, tx)).source, unseal(finalInventory, inventorySourceSchema)];
}

async function sourceInForce(clusterId: string): Promise<InventorySource> {
  const { revision } = await loadCluster(clusterId);
  return (await loadInventory(await loadRevision(db(), clusterId, revision))).source;
}

/** Those that hold for the inventory in force. */
export async function listStanding(clusterId: string): Promise<StandingAcknowledgement[]> {
  await loadCluster(clusterId);
  const rows = await loadRows(db(), clusterId);
  return rows.length === 0 ? [] : holdingIn([await sourceInForce(clusterId)], rows);
}

/** Those that answer these findings, and hold in each of the inventories. */
export async function standingFor(
  clusterId: string,
  findings: readonly Finding[],
  inventories: () => Promise<InventorySource[]>,
  tx: Transaction = db(),
): Promise<StandingAcknowledgement[]> {
  const recurring = findings.filter(({ files }) => files);
  if (recurring.length === 0) return [];
  // A message cuts a long list of files short, so its id may stay while the list grows.
  const answers = (row: Row): boolean =>
    recurring.some(({ id, files }) => id === row.finding && files?.join() === row.files.join());
  const rows = (await loadRows(tx, clusterId)).filter(answers);
  return rows.length === 0 ? [] : holdingIn(await inventories(), rows);
}

export function standingForCluster(
  clusterId: string,
  findings: readonly Finding[],
): Promise<StandingAcknowledgement[]> {
  return standingFor(clusterId, findings, async () => [await sourceInForce(clusterId)]);
}

/** None holds for a file that the plan itself edits. */
export function standingForPlan(
  change: ChangeKey,
  revision: number,
  { findings }: Plan,
  tx: Transaction = db(),
): Promise<StandingAcknowledgement[]> {
  return standingFor(change.clusterId, findings, () => inventoriesOf(tx, change.id, revision), tx);
}

/** What an approval records, and the runbook prints, in place of a reason of its own. */
export function carriedReason({ by, at, reason }: StandingAcknowledgement): string {
  return `Already acknowledged for this cluster by ${by.name} on ${at.slice(0, 10)}: ${reason}`;
}

/** Call this inside `withChange`, with the findings that an approval has just given reasons for. */
export async function recordStanding(
  tx: Transaction,
  user: User,
  change: ChangeKey & { revision: number },
  decisionId: string,
  findings: Finding[],
): Promise<void> {
  if (!findings.some(({ files }) => files?.length)) return;
  const [before, after] = await inventoriesOf(tx, change.id, change.revision);
  const stored = new Set(before.files.map(({ path }) => path));
  for (const { id: findingId, rule, message, files = [] } of findings) {
    const content = fingerprintOf(before, files);
    // A change to a file that is not stored here would go unnoticed.
    const isStored = files.length > 0 && files.every((path) => stored.has(path));
    if (!isStored || content !== fingerprintOf(after, files)) continue;
    await tx.standingAcknowledgement.create({
      data: { decisionId, findingId, rule, message, files, fingerprint: content },
    });
    const subject = { clusterId: change.clusterId, changeId: change.id };
    const detail = { rule, files: files.join(', ') };
    await audit(tx, user, 'cluster.finding-acknowledged', subject, detail);
  }
}

/** Approvals that were given while it stood are not taken back. */
export function withdrawStanding(user: User, clusterId: string, id: string): Promise<void> {
  return db().$transaction(async (tx) => {
    await lockCluster(tx, clusterId);
    const row = (await loadRows(tx, clusterId)).find((one) => one.id === id);
    const { rule, files } = found(row, 'acknowledgement');
    await tx.standingAcknowledgement.update({ where: { id }, data: { withdrawnAt: new Date() } });
    const detail = { rule, files: files.join(', ') };
    await audit(tx, user, 'cluster.acknowledgement-withdrawn', { clusterId }, detail);
  });
}
