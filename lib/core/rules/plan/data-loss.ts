import { hasLostQuorum } from '../../evidence';
import { agree, listed, type Trace, type TraceEventOf } from '../../model';
import type { PlanRule, Report } from '../rule';
import { atStep, eventsOf } from './trace-queries';

function judge(trace: Trace, restored: TraceEventOf<'restored'>): Report[] {
  const { step, host, snapshot, hadQuorum, dead, stillRunning } = restored;
  const lost = snapshot
    ? `from ${snapshot}. All that was written since that snapshot is lost: newer objects are forgotten while their pods and volumes live on, and deleted ones come back`
    : `from its own data. Whatever the other members had accepted and ${host} had not received is lost: seconds if it kept up, and more if it had fallen behind`;
  const reports = [
    atStep(step, `restarts etcd on ${host} alone, ${lost}.`, {
      severity: 'acknowledge',
      fix: 'First try to bring a dead member back, which loses nothing.',
      hosts: [host],
    }),
  ];
  if (hadQuorum && !snapshot) {
    const fix =
      'Repair or replace the broken member instead. If more members are dead, list them under unreachable.';
    reports.push(
      atStep(step, 'restarts etcd from one member, although etcd has its quorum.', {
        severity: 'block',
        fix,
      }),
    );
  }
  if (stillRunning.length > 0) {
    const says = `restores ${host} while etcd still runs on ${listed(stillRunning)}. The API servers would write to two clusters.`;
    reports.push(
      atStep(step, says, {
        severity: 'block',
        fix: 'Stop every member first.',
        hosts: stillRunning,
      }),
    );
  }
  const isFenced = eventsOf(trace, 'precaution').some(
    (one) => one.name === 'fence' && one.step.number <= step.number,
  );
  if (dead.length > 0 && !isFenced) {
    const says = `restores ${host}, and no earlier step powers off ${listed(dead)}. If ${agree(dead, 'it came', 'they came')} back, the old cluster could take writes again.`;
    reports.push(
      atStep(step, says, {
        severity: 'acknowledge',
        fix: 'Power the dead members off first.',
        hosts: dead,
      }),
    );
  }
  return reports;
}

export const dataLoss: PlanRule = {
  id: 'data-loss',
  title: 'What a restart of etcd may lose is known',
  severity: 'block',
  firesWhen:
    'etcd restarts from one member or from a snapshot. It blocks where another member still runs, or where quorum holds and no snapshot is named.',
  why: 'A restart from one copy drops whatever that copy lacks, and a member that goes on with the old data makes a second cluster.',
  fix: 'Try to revive a member first. Then fence the dead, and stop the rest.',
  checkPlan({ trace, live }) {
    // Members can be dead on machines that are up, and only the evidence shows that.
    const restores = eventsOf(trace, 'restored').map((one) => ({
      ...one,
      hadQuorum: one.hadQuorum && !hasLostQuorum(live.etcd),
    }));
    return restores.length === 0 ? 'not-applicable' : restores.flatMap((one) => judge(trace, one));
  },
};
