import { isNode } from '../../inventory';
import { agree, listed } from '../../model';
import { scaleOut } from '../add/scale-out';
import { checkController, checkRunningVersion } from '../checks/controller';
import { checkEtcdAlarms, checkEtcdHealth, checkEtcdMembers } from '../checks/etcd';
import { checkNodes } from '../checks/nodes';
import { undoByHand } from '../shared/backout';
import { runCluster } from '../shared/cluster-run';
import type { Drafting } from '../shared/drafting';
import { takeSnapshot } from '../shared/etcd-commands';

function joinWithClusterRun(draft: Drafting, hosts: readonly string[]): void {
  const { cluster } = draft;
  const newMembers = hosts.filter(
    (host) => cluster.etcdHosts.includes(host) && !draft.isMember(host),
  );
  checkEtcdMembers(draft);
  checkEtcdHealth(draft);
  checkEtcdAlarms(draft);
  if (newMembers.length > 0) {
    takeSnapshot(draft);
    draft.manual({
      task: 'empty-data',
      title: `Make sure that ${listed(newMembers)} ${agree(newMembers, 'holds', 'hold')} no old etcd data`,
      why: 'A member that starts with the data of an earlier life is refused, and still counts towards quorum.',
      expected: `etcd is stopped there, and ${cluster.settings.etcdDataDir} is empty.`,
      onFailure: 'Stop etcd on that host only, and move the folder’s content away.',
      estimatedMinutes: 5,
    });
  }
  draft.addMembers(newMembers);
  runCluster(
    draft,
    {
      task: 'join',
      title: `Join ${listed(hosts)} with cluster.yml`,
      why: 'Only cluster.yml joins a control plane, an etcd member or a route reflector.',
      onFailure:
        'Read the member list first. If a member is unstarted, start it; then run it again.',
      backout: undoByHand('Plan the removal of the host.'),
    },
    { reachesNodes: true, vars: newMembers.length > 0 ? { etcd_retries: 10 } : undefined },
  );
  checkEtcdMembers(draft);
  checkEtcdHealth(draft);
  checkNodes(draft, { ready: hosts.filter((host) => isNode(cluster, host)) });
}

/** The planner joins only hosts that are new to the inventory; these are in it already. */
export function joinListedHosts(draft: Drafting, hosts: readonly string[]): void {
  checkController(draft);
  checkRunningVersion(draft);
  const areWorkers = hosts.every((host) => draft.cluster.rolesOf(host).join() === 'worker');
  if (areWorkers) scaleOut(draft, hosts);
  else joinWithClusterRun(draft, hosts);
}
