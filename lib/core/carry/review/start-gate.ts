import { counted, type ChangeWindow, type Unmet } from '../../model';
import { MINUTE_MS, windowFit, zonedTime } from '../../plan';
import { approvalsNeeded, countedApprovals } from './approvals';
import { clusterIsFree, notBlocked, sameDigest, statusIn, when } from './conditions';
import { outOfDate, type JudgedState } from './gates';

export interface FreezePeriod extends ChangeWindow {
  reason: string;
}

export interface StartState extends JudgedState {
  now: string;
  /** Those that cover the cluster and have not been lifted. */
  freezes: readonly FreezePeriod[];
}

/** What people decided, break-glass can pass. What was found out about the cluster, it cannot. */
const WAIVABLE = ['not-approved', 'before-window', 'after-window', 'freeze'];

export const breakGlassWaives = ({ code }: Unmet): boolean => WAIVABLE.includes(code);

function approved({ plan, approvals, policy }: StartState): Unmet[] {
  const given = countedApprovals(approvals, policy).length;
  const needed = approvalsNeeded(plan, policy);
  const cause = `This revision needs ${counted(needed, 'approval')}, and has ${given || 'none'}.`;
  return when(given < needed, 'not-approved', cause);
}

function inWindow({ plan: { window }, now }: StartState): Unmet[] {
  if (!window) return [];
  const { start, end, timeZone } = window;
  return [
    ...when(
      Date.parse(now) < Date.parse(start),
      'before-window',
      `The window opens at ${zonedTime(start, timeZone)}.`,
    ),
    ...when(
      Date.parse(now) >= Date.parse(end),
      'after-window',
      `The window closed at ${zonedTime(end, timeZone)}. Edit the change to book another.`,
    ),
  ];
}

/** A change must not still be running, by its estimate, when a freeze begins. */
function notFrozen({ plan, freezes, now }: StartState): Unmet[] {
  const from = Date.parse(now);
  const to = from + windowFit(plan).estimateMinutes * MINUTE_MS;
  return freezes
    .filter(({ start, end }) => Date.parse(start) <= to && from < Date.parse(end))
    .map(({ start, end, timeZone, reason }) => ({
      code: 'freeze',
      cause:
        Date.parse(start) <= from
          ? `Changes are frozen until ${zonedTime(end, timeZone)}: ${reason}`
          : `A freeze begins at ${zonedTime(start, timeZone)}, before this change would end: ${reason}`,
    }));
}

/** Every start passes this: in the browser, by the runner, and with break-glass. */
export function startGate(state: StartState, act: { digest: string }): Unmet[] {
  const status = statusIn(state.status, ['in-review', 'approved'], 'started');
  if (status.length > 0) return [...status, ...sameDigest(state, act)];
  return [
    ...approved(state),
    ...sameDigest(state, act),
    ...notBlocked(state),
    ...outOfDate(state),
    ...state.evidence.tooOld,
    ...(state.policy.requireEvidence ? state.evidence.missing : []),
    ...inWindow(state),
    ...notFrozen(state),
    ...clusterIsFree(state),
  ];
}
