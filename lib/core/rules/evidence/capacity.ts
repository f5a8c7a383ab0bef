import { joiningWorkers } from '../../evidence';
import { counted, listed } from '../../model';
import { hostsIn } from '../plan/trace-queries';
import type { PlanRule } from '../rule';
import { unlessUnseen } from './forecast-result';

export const capacity: PlanRule = {
  id: 'capacity',
  title: 'The evicted pods fit on the nodes that stay',
  severity: 'acknowledge',
  firesWhen:
    'Some evicted pod fits on no remaining schedulable node, given requests, taints, node selectors and node affinity.',
  why: 'A drain succeeds whether or not its pods can start elsewhere. Those that cannot stay Pending.',
  fix: 'Add a node that suits them first, or scale those workloads down.',
  checkPlan({ forecast, trace }) {
    if (!forecast) return 'not-applicable';
    const unplaced = forecast.nodes.flatMap(({ host, unplaced }) =>
      // local-data tells of pods that their volume holds back.
      unplaced.filter(({ pinned }) => !pinned).map((one) => ({ ...one, host })),
    );
    const [first] = unplaced;
    if (!first) return unlessUnseen(forecast, ['nodes', 'pods'], []);
    const hosts = hostsIn(unplaced);
    const joining = joiningWorkers(trace);
    const message = `${counted(unplaced.length, 'pod')} from ${listed(hosts)} would fit on no Node that stays: ${listed(unplaced.map(({ pod }) => pod))}. For ${first.pod}, ${first.reason}.`;
    const fix =
      joining.length > 0
        ? `They depend on ${listed(joining)}, whose size, labels and taints are not known until the join. Confirm that they suit these pods.`
        : capacity.fix;
    return [{ severity: 'acknowledge', message, fix, hosts }];
  },
};
