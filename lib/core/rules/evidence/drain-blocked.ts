import { listed } from '../../text/words';
import { grouped, hostsIn } from '../plan/trace-queries';
import type { PlanRule, Report } from '../rule';
import { unlessUnseen } from './forecast-result';

export const drainBlocked: PlanRule = {
  id: 'drain-blocked',
  title: 'No disruption budget stalls a drain',
  severity: 'acknowledge',
  firesWhen:
    'A disruption budget allows no eviction of a pod on a leaving node, or two budgets cover one pod.',
  why: 'The drain retries until it times out, with the node cordoned and half empty. Forcing past it deletes the Node while its volumes are still attached.',
  fix: 'Scale the workload up, or have its owner loosen the budget. Never get round it with `allow_ungraceful_removal`.',
  checkPlan({ forecast }) {
    if (!forecast?.nodes.some(({ drained }) => drained)) return 'not-applicable';
    const stalls = forecast.nodes.flatMap(({ host, stalls }) =>
      stalls.map((stall) => ({ ...stall, host })),
    );
    const reports = grouped(stalls, ({ budget }) => budget).map((group): Report => {
      const [{ budget, reason }] = group;
      const hosts = hostsIn(group);
      const message = `The drain of ${listed(hosts)} would stall at ${listed(group.flatMap(({ pods }) => pods))}, under the budget ${budget}: ${reason}.`;
      return { severity: 'acknowledge', message, fix: drainBlocked.fix, hosts };
    });
    return unlessUnseen(forecast, ['pods', 'budgets'], reports);
  },
};
