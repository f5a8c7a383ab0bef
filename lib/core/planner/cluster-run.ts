import { listed } from '../text/words';
import type { Drafting, PlaybookText } from './drafting';
import { checkEtcdHealth } from './checks/etcd';
import {
  coreGroups,
  gatherFacts,
  minutesFor,
  previewOnce,
  runPlaybook,
  type RunOptions,
} from './playbook-runs';

type Text = Omit<PlaybookText, 'estimatedMinutes' | 'expected'>;

interface ClusterRun {
  /** The run has work to do on nodes other than the control planes. */
  reachesNodes: boolean;
  vars?: RunOptions['vars'];
}

/** Runs `cluster.yml`, on the etcd hosts and control planes alone where that is enough. */
export function runCluster(draft: Drafting, text: Text, run: ClusterRun): void {
  const { settings, hosts } = draft.cluster;
  const isFull = run.reachesNodes || settings.nodesUseEtcd || draft.unapplied.has('control-plane');
  const options: RunOptions = {
    playbooks: ['cluster'],
    only: isFull ? undefined : coreGroups(draft),
    vars: run.vars,
  };
  if (!isFull) {
    draft.decide(
      'cluster.yml is limited to the etcd hosts and control planes where only etcd changes: with this network plugin, workers hold no etcd address.',
    );
  }
  if (!isFull || draft.down.size > 0) gatherFacts(draft);
  previewOnce(draft, options);

  const reached = isFull ? hosts.length : draft.members.length + draft.controlPlanes.length;
  const expected = 'The recap shows failed=0 and unreachable=0 for every host.';
  runPlaybook(
    draft,
    { ...text, expected, estimatedMinutes: minutesFor(reached, 20, 0.3) },
    options,
  );
  draft.hasFreshFacts = true;
  draft.unapplied.clear();
}

const REASONS = {
  order: 'the new first host',
  'control-plane': 'the workers’ list of API servers',
  etcd: 'each member’s list of peers',
};

/** Brings the hosts in line with the inventory after a removal or a reorder. */
export function reconcile(draft: Drafting): void {
  if (draft.unapplied.size === 0) return;
  const reasons = [...draft.unapplied].map((item) => REASONS[item]);
  runCluster(
    draft,
    {
      id: 'reconcile',
      title: 'Apply the edited inventory with cluster.yml',
      why: `Editing the inventory or removing a host changes nothing on the other hosts. This run sets up ${listed(reasons)}.`,
      onFailure: 'Fix the task that failed and run the same command again: it is safe to repeat.',
      backout: 'None: it only brings the hosts in line with the inventory.',
    },
    { reachesNodes: false },
  );
  checkEtcdHealth(draft);
}
