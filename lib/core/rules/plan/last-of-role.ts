import type { Role } from '../../model';
import type { PlanRule } from '../rule';
import { atStep, eventsOf, grouped } from './trace-queries';

const LAST: Partial<Record<Role, string>> = {
  'control-plane': 'the last working control plane. The cluster would have no API',
  etcd: 'the last etcd member. The cluster’s data would be gone',
  worker: 'the last schedulable node. Its pods would have nowhere to run',
};

export const lastOfRole: PlanRule = {
  id: 'last-of-role',
  title: 'Each role keeps at least one host',
  severity: 'block',
  firesWhen: 'The last control plane, etcd member or schedulable node would leave.',
  why: 'A cluster with none of one of these cannot run, and Kubespray cannot join a host to it.',
  fix: 'Join a replacement first, under its own name and address.',
  checkPlan({ trace, cluster }) {
    const lasts = eventsOf(trace, 'last-left');
    if (lasts.length + trace.end.exits.length === 0) return 'not-applicable';
    // A dead last worker may go first, but someone must have taken its place by the end.
    const lastWorker = eventsOf(trace, 'left').findLast(({ role }) => role === 'worker');
    const endsWithNone = cluster.roles.worker.length > 0 && trace.end.holders.worker.length === 0;
    const all = endsWithNone && lastWorker ? [...lasts, lastWorker] : lasts;
    return grouped(all, ({ role }) => role).map(([{ step, host, role }]) =>
      atStep(step, `removes ${host}, ${LAST[role]}.`, {
        severity: 'block',
        fix: `Join another host in that role, under its own name and address, before ${host} leaves.`,
        hosts: [host],
      }),
    );
  },
};
