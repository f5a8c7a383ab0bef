import { timeText } from '../../evidence';
import { counted, DEFAULT_MAX_EVIDENCE_AGE_MINUTES, listed, type EvidenceKind } from '../../model';
import { grouped } from '../plan/trace-queries';
import type { PlanContext, PlanRule } from '../rule';
import { changesNothing, installingRuns, restoresEtcd, touchesEtcd } from './needs';

/** The kinds of evidence on which this change's safety rests. */
function reliedOn({ trace, forecast, down }: PlanContext): EvidenceKind[] {
  const etcd: EvidenceKind[] = ['etcd-members', 'etcd-health', 'etcd-alarms'];
  // Without quorum nothing else can be collected.
  if (restoresEtcd(trace)) return ['etcd-health'];
  if (changesNothing(trace)) return [...etcd, 'nodes'];
  return [
    ...(touchesEtcd(trace) ? etcd : []),
    ...(forecast ? (['nodes', 'pods', 'budgets', 'volumes'] as const) : []),
    ...(down.size > 0 ? (['nodes', 'etcd-health'] as const) : []),
    ...(installingRuns(trace).some(({ playbook }) => playbook !== 'scale')
      ? (['nodes', 'kube-version'] as const)
      : []),
  ];
}

export const evidenceStale: PlanRule = {
  id: 'evidence-stale',
  title: 'The evidence is fresh',
  severity: 'acknowledge',
  firesWhen: `A safety conclusion rests on output that is older than the limit: ${DEFAULT_MAX_EVIDENCE_AGE_MINUTES} minutes unless set otherwise. Old output that the change does not rest on is a note.`,
  why: 'Members die and pods move. Yesterday’s output shows yesterday’s cluster.',
  fix: 'Collect the evidence again, and plan again.',
  checkPlan(context) {
    const { uses, maxAgeMinutes } = context.live;
    if (uses.length === 0) return 'not-applicable';
    const kinds = new Set<string>(reliedOn(context));
    const stale = uses.filter((use) => use.stale);
    return grouped(stale, ({ kind }) => String(kinds.has(kind))).map((group) => {
      const byTime = grouped(group, ({ at }) => timeText(at));
      const parts = byTime.map(
        (same) => `${listed(same.map(({ label }) => label))} (${timeText(same[0].at)})`,
      );
      return {
        severity: kinds.has(group[0].kind) ? 'acknowledge' : 'note',
        message: `This evidence is more than ${counted(maxAgeMinutes, 'minute')} old: ${parts.join('; ')}.`,
        fix: evidenceStale.fix,
      };
    });
  },
};
