import { USER_ROLES, type User } from '@/lib/contract/accounts';
import { breakGlassWaives, startGate, type JudgedState } from '@/lib/core/carry';
import type { Policy, Unmet } from '@/lib/core/model';
import { audit } from '../audit';
import { judgedState } from '../changes/state';
import { NOT_SUBMITTED, passGate, setStatus, type ChangeRow } from '../changes/store';
import type { Transaction } from '../db/client';
import { roleOn } from '../permissions';

export interface StartRequest {
  digest: string;
  /** Starts without the approvals, outside the window or in a freeze, and owes a review. */
  breakGlassReason?: string;
}

/** The start gate's unmet conditions at this moment. */
export async function unmetAtStart(
  tx: Transaction,
  clusterId: string,
  state: JudgedState,
  digest: string,
): Promise<Unmet[]> {
  const now = new Date();
  const rows = await tx.freeze.findMany({
    where: { liftedAt: null, end: { gt: now }, OR: [{ clusterId }, { clusterId: null }] },
    orderBy: { start: 'asc' },
  });
  const freezes = rows.map((row) => ({
    ...row,
    start: row.start.toISOString(),
    end: row.end.toISOString(),
  }));
  return startGate({ ...state, now: now.toISOString(), freezes }, { digest });
}

function whyNoBreakGlass(user: User, clusterId: string, policy: Policy): string | null {
  const least = policy.breakGlassRole;
  if (least === null) return 'This cluster’s policy lets nobody break glass.';
  if (user.token) return 'A token cannot break glass. Start the change in the dashboard.';
  const role = roleOn(user, clusterId);
  if (role && USER_ROLES.indexOf(role) >= USER_ROLES.indexOf(least)) return null;
  return `Breaking glass on this cluster takes the ${least} role.`;
}

/** Of `unmet`, what break-glass does not pass, and whether this user may use it at all. */
export function breakGlassObstacles(
  user: User,
  clusterId: string,
  policy: Policy,
  unmet: Unmet[],
): Unmet[] {
  const cause = whyNoBreakGlass(user, clusterId, policy);
  return [
    ...(cause ? [{ code: 'break-glass-role', cause }] : []),
    ...unmet.filter((one) => !breakGlassWaives(one)),
  ];
}

async function judgeStart(
  tx: Transaction,
  row: ChangeRow,
  user: User,
  { digest, breakGlassReason }: StartRequest,
): Promise<{ obstacles: Unmet[]; waived: Unmet[] }> {
  const state = await judgedState(tx, row);
  if (!state) return { obstacles: NOT_SUBMITTED, waived: [] };
  const unmet = await unmetAtStart(tx, row.clusterId, state, digest);
  const waived = unmet.filter(breakGlassWaives);
  if (breakGlassReason === undefined || waived.length === 0) {
    return { obstacles: unmet, waived: [] };
  }
  const obstacles = breakGlassObstacles(user, row.clusterId, state.policy, unmet);
  if (!breakGlassReason.trim()) {
    obstacles.push({ code: 'break-glass-reason', cause: 'Say why this cannot wait.' });
  }
  return { obstacles, waived };
}

/** Everything that stops this start. It changes nothing, so a dry run can ask too. */
export async function startObstacles(
  tx: Transaction,
  row: ChangeRow,
  user: User,
  request: StartRequest,
): Promise<Unmet[]> {
  return (await judgeStart(tx, row, user, request)).obstacles;
}

/** Call this inside `withChange`. It refuses, or makes the change `running`. */
export async function passStartGate(
  tx: Transaction,
  row: ChangeRow,
  user: User,
  request: StartRequest,
): Promise<void> {
  const { obstacles, waived } = await judgeStart(tx, row, user, request);
  passGate('The change was not started.', obstacles);

  if (waived.length > 0) {
    const { id: changeId, clusterId, revision } = row;
    const reason = request.breakGlassReason?.trim() ?? '';
    await tx.breakGlass.create({ data: { changeId, revision, userId: user.id, reason, waived } });
    const passed = waived.map(({ code }) => code).join(', ');
    const detail = { revision, digest: request.digest, reason, waived: passed };
    await audit(tx, user, 'change.break-glass', { clusterId, changeId }, detail);
  }
  await setStatus(tx, row.id, 'running');
}
