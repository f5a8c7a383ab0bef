import { listed, type DrainForecast } from '../../model';
import { atStep, grouped, hostsIn } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';
import { unlessUnseen } from './forecast-result';

function stuckPods({ nodes }: DrainForecast): Report[] {
  return nodes.flatMap(({ host, stuck = [] }): Report[] => {
    if (stuck.length === 0) return [];
    const message = `The drain of ${host} would wait for ${listed(stuck)}, stuck Terminating.`;
    const fix = 'Find what holds the pod, such as a finalizer or a volume, and clear it first.';
    return [{ severity: 'acknowledge', message, fix, hosts: [host] }];
  });
}

function unforcedDrains({ trace }: PlanContext, { nodes }: DrainForecast): Report[] {
  const withBarePods = nodes.filter(({ losses }) => losses.some(({ type }) => type === 'bare-pod'));
  return trace.steps.flatMap(({ step, commands }) => {
    const drained = commands.flatMap((one) =>
      one.type === 'drain' && !one.force ? one.nodes : [],
    );
    const hosts = hostsIn(withBarePods.filter(({ node }) => drained.includes(node)));
    if (hosts.length === 0) return [];
    const says = `drains ${listed(hosts)} without --force, and would stop at the pods that no controller manages.`;
    const fix = 'Add --force, or delete those pods first.';
    return [atStep(step, says, { severity: 'acknowledge', fix, hosts })];
  });
}

export const drainBlocked: PlanRule = {
  id: 'drain-blocked',
  title: 'Nothing stalls a drain',
  severity: 'acknowledge',
  firesWhen:
    'A disruption budget allows no eviction of a pod on a leaving node, two budgets cover one pod, a pod is stuck Terminating, or a drain lacks the `--force` that bare pods need.',
  why: 'The drain retries until it times out, with the node cordoned and half empty. Forcing past it deletes the Node while its volumes are still attached.',
  fix: 'Scale the workload up, or have its owner loosen the budget. Never get round it with `allow_ungraceful_removal`.',
  checkPlan(context) {
    const { forecast } = context;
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
    return unlessUnseen(
      forecast,
      ['pods', 'budgets'],
      [...reports, ...stuckPods(forecast), ...unforcedDrains(context, forecast)],
    );
  },
};
