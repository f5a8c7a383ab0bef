import { agree, listed, type Exit } from '../../model';
import type { PlanRule } from '../rule';
import { atStep, grouped, hostsIn } from './trace-queries';

function skipped({ drained, wiped }: Exit): string {
  return [drained ? [] : 'a drain', wiped ? [] : 'a wipe'].flat().join(' or ');
}

export const ungracefulRemoval: PlanRule = {
  id: 'ungraceful-removal',
  title: 'A leaving host is drained and wiped',
  severity: 'acknowledge',
  firesWhen: 'A host leaves without a drain or without a wipe.',
  why: 'Without a drain, pods are cut off and their volumes may stay attached. Without a wipe, the machine keeps its keys and comes back as a member of the cluster when it next starts.',
  fix: 'For a live host, use the normal removal. For a dead one, power it off and wipe it before it is used again.',
  upstream: ['playbooks/remove_node.yml'],
  checkPlan({ trace }) {
    const { exits, holders } = trace.end;
    const nodes = new Set([
      ...holders['control-plane'],
      ...holders.worker,
      ...holders['calico-rr'],
    ]);
    if (exits.length === 0) return 'not-applicable';
    // A host that gives up only its etcd seat is not leaving.
    const rough = exits.filter(
      (exit) => skipped(exit) !== '' && !exit.isRemade && !(exit.keptNode && nodes.has(exit.host)),
    );
    return grouped(rough, (exit) => `${exit.step.id} ${exit.wasUp} ${skipped(exit)}`).map(
      (group) => {
        const [first] = group;
        const hosts = hostsIn(group);
        const state = first.wasUp
          ? 'although it is up'
          : `because ${agree(hosts, 'it is', 'they are')} down`;
        return atStep(first.step, `removes ${listed(hosts)} without ${skipped(first)}, ${state}.`, {
          severity: 'acknowledge',
          fix: first.wasUp
            ? 'Drain it, and use remove-node.yml without reset_nodes or allow_ungraceful_removal.'
            : 'Confirm that the machine is powered off, and wipe it before it is used again.',
          hosts,
        });
      },
    );
  },
};
