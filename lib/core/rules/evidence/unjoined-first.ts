import type { PlanContext, Report } from '../rule';
import { changesNothing, hostsThat, installingRuns } from './needs';

/** The inventory's first control plane is no Node, which only the live list can show. */
export function unjoinedFirst({ cluster, drift, live, trace }: PlanContext): Report[] {
  const [host] = cluster.roles['control-plane'];
  const isMissing = drift.some(({ type, subject }) => type === 'unjoined-node' && subject === host);
  if (host === undefined || !isMissing) return [];
  // A control plane that could not be matched by its address may be this host under another name.
  const mayBeIt = live.nodes.strangers.some(
    ({ controlPlane, addresses }) => controlPlane && !(addresses && cluster.machine(host).address),
  );
  const leads = installingRuns(trace).some((run) => run.cluster.roles['control-plane'][0] === host);
  // The simulator itself tells of a host that it sees joining.
  const isTold = hostsThat(trace, 'joined', 'node').has(host);
  if (mayBeIt || isTold || !(leads || changesNothing(trace))) return [];
  return [
    {
      severity: 'block',
      message: `${host} stands first in kube_control_plane and is not among the live Nodes. Kubespray would take it for the host that holds the cluster’s certificate authority.`,
      fix: `List ${host} last in kube_control_plane, and in etcd if it is there.`,
      hosts: [host],
    },
  ];
}
