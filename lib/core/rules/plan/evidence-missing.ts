import { listed } from '../../text/words';
import type { PlanRule } from '../rule';

export const evidenceMissing: PlanRule = {
  id: 'evidence-missing',
  title: 'What safety rests on has been seen',
  severity: 'acknowledge',
  firesWhen: 'A safety conclusion rests on an assumption.',
  why: 'The inventory is not the cluster. A member that has died unnoticed turns a safe restart or removal into an outage.',
  fix: 'Run the plan’s pre-checks before the first changing step, and stop if one fails.',
  checkPlan({ trace }) {
    const [start, ...changes] = trace.moments;
    const touchesEtcd = changes.some(
      ({ voters, up }) => voters.join() !== start!.voters.join() || up.join() !== start!.up.join(),
    );
    if (!touchesEtcd) return 'not-applicable';
    if (!trace.moments.some(({ quorum }) => quorum === 'unknown')) return [];
    return [
      {
        severity: 'acknowledge',
        message: `The change restarts or alters etcd, and assumes without having seen it that ${listed(start!.up)} ${start!.up.length === 1 ? 'is' : 'are'} healthy and that there is no other member.`,
        fix: evidenceMissing.fix,
        hosts: start!.up,
      },
    ];
  },
};
