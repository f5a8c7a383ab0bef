import type { User } from '@/lib/contract/accounts';
import {
  LEASE_SECONDS,
  type Lease,
  type LeaseRelease,
  type LeaseRequest,
  type RunFeed,
} from '@/lib/contract/runs';
import { audit } from '../audit';
import type { Transaction } from '../db/client';
import { fingerprint } from '../encryption';
import { append, refusal, refuseEnded, stamp, withRun, type LoadedRun, type Writer } from './store';

const holderKey = (user: User, holder: string): string =>
  fingerprint('run-lease', `${user.id} ${holder}`);

export function leaseOf({ row: { lease } }: LoadedRun): Lease | null {
  if (!lease) return null;
  return {
    label: lease.label,
    by: { id: lease.userId, name: lease.userName },
    seenAt: lease.seenAt.toISOString(),
    alive: Date.now() - lease.seenAt.getTime() < LEASE_SECONDS * 1000,
  };
}

export function feedOf(run: LoadedRun, after: number): RunFeed {
  return {
    status: run.progress.status,
    sequence: run.sequence,
    events: run.events.filter(({ sequence }) => sequence > after),
    lease: leaseOf(run),
  };
}

/** A silent runner may still be at work, so its lease ends only when someone says so. */
export function refuseLeased(run: LoadedRun, { takeOver = false } = {}): void {
  const lease = leaseOf(run);
  if (!lease) return;
  if (lease.alive)
    throw refusal(
      'lease-held',
      `The runner ${lease.label} (${lease.by.name}) holds this run. Stop it first.`,
    );
  if (takeOver) return;
  throw refusal(
    'lease-expired',
    `The runner ${lease.label} holds this run, and has been silent since ${lease.seenAt.slice(0, 19)}Z. It may still be running a step. Make sure that it has stopped, then take the run over.`,
  );
}

export async function dropLease(tx: Transaction, run: LoadedRun): Promise<void> {
  await tx.runLease.deleteMany({ where: { runId: run.row.id } });
  run.row.lease = null;
}

async function oust(
  tx: Transaction,
  run: LoadedRun,
  writer: Writer & { user: User },
): Promise<void> {
  const label = run.row.lease?.label;
  if (label === undefined) return;
  await dropLease(tx, run);
  await append(tx, run, writer, { ...stamp(), type: 'runner-ousted', label });
  await audit(tx, writer.user, 'run.taken-over', run.subject, { from: label });
}

const holds = (run: LoadedRun, user: User, holder: string | undefined): boolean =>
  holder !== undefined && run.row.lease?.holder === holderKey(user, holder);

export async function renewLease(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  holder: string,
): Promise<void> {
  if (!holds(run, user, holder))
    throw refusal(
      'lease-lost',
      'This runner no longer holds the run. What it did can be uploaded as a journal.',
    );
  run.row.lease = await tx.runLease.update({
    where: { runId: run.row.id },
    data: { seenAt: new Date() },
  });
}

export function takeLease(user: User, changeId: string, request: LeaseRequest): Promise<RunFeed> {
  const { holder, label, takeOver, after } = request;
  return withRun(changeId, async (tx, run) => {
    refuseEnded(run);
    if (holds(run, user, holder)) {
      await renewLease(tx, run, user, holder);
      return feedOf(run, after);
    }
    refuseLeased(run, { takeOver });
    const writer = { user, source: 'runner' } as const;
    await oust(tx, run, writer);
    run.row.lease = await tx.runLease.create({
      data: {
        runId: run.row.id,
        holder: holderKey(user, holder),
        label,
        userId: user.id,
        userName: user.name,
        seenAt: new Date(),
      },
    });
    await append(tx, run, writer, { ...stamp(), type: 'runner-joined', label });
    return feedOf(run, after);
  });
}

/** The step that an ousted runner had begun is left with an unknown outcome. */
async function markInterrupted(tx: Transaction, run: LoadedRun, writer: Writer): Promise<void> {
  for (const { step, state } of run.progress.steps) {
    if (state === 'running')
      await append(tx, run, writer, { ...stamp(), type: 'step-interrupted', step: step.id });
  }
}

export function releaseLease(
  user: User,
  changeId: string,
  { holder, takeOver }: LeaseRelease,
): Promise<RunFeed> {
  return withRun(changeId, async (tx, run) => {
    if (holds(run, user, holder)) await dropLease(tx, run);
    else if (holder === undefined && run.row.lease) {
      refuseLeased(run, { takeOver });
      const writer = { user, source: 'browser' } as const;
      await oust(tx, run, writer);
      await markInterrupted(tx, run, writer);
    }
    return feedOf(run, run.sequence);
  });
}
