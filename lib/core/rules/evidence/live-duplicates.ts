import { ownAddresses } from '../../evidence';
import type { NodeFact } from '../../model';
import type { PlanContext, Report } from '../rule';
import { hostsThat } from './needs';

/** Joining hosts that take the name or address of a live Node, which the inventory cannot show. */
export function liveDuplicates({ live, trace, repairs }: PlanContext): Report[] {
  const joining = hostsThat(trace, 'joined', 'node');
  const leaving = hostsThat(trace, 'left', 'node');
  const { cluster } = trace.end;
  const misnamed = [...live.nodes.byHost].flatMap(([host, node]) =>
    !leaving.has(host) && node.name !== cluster.machine(host).nodeName ? [node] : [],
  );
  const unforeseen = [...live.nodes.strangers, ...misnamed].filter(
    ({ name }) => !repairs.deletedNodes.has(name),
  );
  const byName = new Map(unforeseen.map((node) => [node.name, node]));
  const byAddress = new Map(
    unforeseen.flatMap((node) => (node.addresses ?? []).map((one) => [one, node] as const)),
  );
  const report = (host: string, says: string, node: NodeFact): Report[] => [
    {
      severity: 'block',
      message: `${host} would join ${says}.`,
      fix: `If that Node is this machine, it has joined already: import the inventory that lists it. If its machine is gone, run \`kubectl delete node ${node.name}\` first. Otherwise give ${host} a name and an address of its own.`,
      hosts: [host],
    },
  ];

  return [...joining].flatMap((host) => {
    const namesake = byName.get(cluster.machine(host).nodeName);
    if (namesake) {
      const says = `as ${namesake.name}, and the cluster already has a Node of that name`;
      return report(host, says, namesake);
    }
    const address = ownAddresses(cluster, host).find((one) => byAddress.has(one));
    if (address === undefined) return [];
    const holder = byAddress.get(address)!;
    return report(host, `at ${address}, which is the address of the Node ${holder.name}`, holder);
  });
}
