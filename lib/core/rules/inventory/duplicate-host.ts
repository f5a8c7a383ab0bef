import { setOf } from '../../inventory';
import { groupBy, type RunView } from '../../model';
import type { InventoryRule, Report } from '../rule';
import { findClashes, type Claim } from './claims';
import { listOf, nodesOf, whereListed } from './nodes';
import { relistedHosts } from './relisted-hosts';

const FIXES: Record<Claim['kind'], string> = {
  address:
    "Give each host its own address. To reuse a machine's address, replace that host, so that it is removed first.",
  'SSH endpoint': 'Give each host its own ansible_host or ansible_port.',
  'Node name': 'Give each host its own kube_override_hostname.',
};

export const duplicateHost: InventoryRule = {
  id: 'duplicate-host',
  title: 'No two nodes share a name, address or SSH endpoint',
  severity: 'block',
  firesWhen: 'A Node name, a node address or an SSH endpoint is in use twice.',
  why: 'Kubespray would configure, or wipe, one machine as if it were another.',
  fix: 'Give each host its own name and address. Remove a host before its address is reused.',
  checkInventory(view) {
    return [...reusedNames(view), ...sharedClaims(view)];
  },
};

function reusedNames(view: RunView): Report[] {
  const isNode = (host: string): boolean => setOf(nodesOf(view)).has(host);
  const relisted = relistedHosts(view.inventory).filter(({ host }) => isNode(host));
  if (!relisted[0]) return [];
  const cases = relisted.map(({ host, lines }) => `${host} (lines ${lines.join(' and ')})`);
  return [
    {
      severity: 'block',
      message: `A name is listed twice with different addresses: ${listOf(cases)}. Ansible keeps only the last.`,
      fix: 'Give each machine its own name, or delete the line that is out of date.',
      hosts: [...new Set(relisted.map(({ host }) => host))],
      at: { file: view.inventory.source.hostsFile, line: relisted[0].lines[1] },
    },
  ];
}

function sharedClaims(view: RunView): Report[] {
  const clashes = findClashes(view);
  // Hosts that share an address usually share their SSH endpoint too: say it once.
  const distinct = [
    ...groupBy(clashes, (clash) => clash.map(({ host }) => host).join(' ')).values(),
  ].map(([first]) => first);

  return [...groupBy(distinct, ([{ kind }]) => kind).values()].map((ofKind): Report => {
    const [first] = ofKind;
    const { kind } = first[0];
    const cases = ofKind.map(
      (clash) => `${clash[0].value} (${listOf(clash.map(({ host }) => host))})`,
    );
    return {
      severity: 'block',
      message: `More than one node has the same ${kind}: ${listOf(cases)}.`,
      fix: FIXES[kind],
      hosts: [...new Set(ofKind.flat().map(({ host }) => host))],
      at: whereListed(view, first.at(-1)?.host),
    };
  });
}
