import { CLUSTER_GROUP_PARTS, OLD_GROUP_NAMES, setOf, stringVar, union } from '../../inventory';
import { ROLE_GROUP, type Release, type RunView } from '../../model';
import type { InventoryRule, Report } from '../rule';
import { isMisspelling, probablyMeans } from './group-spelling';
import { isIn, listOf, membersOf, nodesOf, whereListed } from './nodes';

const REQUIRED_GROUPS = ['kube_control_plane', 'etcd', 'kube_node'];
const KUBESPRAY_GROUPS = new Set([...Object.values(ROLE_GROUP), ...[...OLD_GROUP_NAMES].flat()]);

export const inventoryGroups: InventoryRule = {
  id: 'inventory-groups',
  title: "The inventory has Kubespray's groups",
  severity: 'block',
  firesWhen:
    "A role group is missing, empty or misspelt, a group's name is listed as a host, or nodes end up outside `k8s_cluster`.",
  why: 'Plays choose hosts by group. A play whose group is empty is skipped with a warning, so the run can succeed and do nothing.',
  fix: 'Use `kube_control_plane`, `etcd` and `kube_node`, and list groups under `:children`.',
  upstream: ['playbooks/boilerplate.yml', 'roles/dynamic_groups/tasks/main.yml'],
  checkInventory(view, release) {
    const mistakenHosts = groupsListedAsHosts(view);
    return [
      ...missingGroups(view, release),
      ...misspeltGroups(view),
      ...kubeadmEtcdMismatch(view),
      ...mistakenHosts,
      ...(mistakenHosts.length > 0 ? [] : outsideClusterGroup(view, release)),
    ];
  },
};

function usesKubeadmEtcd(view: RunView): boolean {
  const [first] = membersOf(view, 'kube_control_plane');
  return first !== undefined && stringVar(view, first, 'etcd_deployment_type') === 'kubeadm';
}

function otherGroups(view: RunView): string[] {
  return [...view.inventory.groups.keys()].filter(
    (name) => !KUBESPRAY_GROUPS.has(name) && membersOf(view, name).length > 0,
  );
}

function missingGroups(view: RunView, release: Release): Report[] {
  return REQUIRED_GROUPS.filter((group) => membersOf(view, group).length === 0).map((group) => {
    const written = view.inventory.groups.get(group);
    const meant = otherGroups(view).find((name) => probablyMeans(name, group));
    const at = view.inventory.groups.get(meant ?? group)?.at ?? {
      file: view.inventory.source.hostsFile,
    };
    const state = `The group ${group} is ${written ? 'empty' : 'missing'}`;
    if (group === 'etcd' && usesKubeadmEtcd(view)) {
      const countsAsEven = written && release.behaviour.evenEtcdAssert === 'validate-inventory';
      return {
        severity: countsAsEven ? 'block' : 'acknowledge',
        message: `${state}. With kubeadm etcd every control plane is a member, but remove-node.yml removes a member only for a host in that group.`,
        fix: 'List the control planes in etcd too.',
        at,
      };
    }
    return {
      severity: 'block',
      message: meant ? `${state}. Kubespray does not know the group ${meant}.` : `${state}.`,
      fix: meant
        ? `Rename ${meant} to ${group}, or make it a child of ${group}.`
        : `List at least one host in ${group}.`,
      at,
    };
  });
}

function misspeltGroups(view: RunView): Report[] {
  const roleGroups = Object.values(ROLE_GROUP).filter(
    (group) => group === 'calico_rr' || membersOf(view, group).length > 0,
  );
  return otherGroups(view).flatMap((name): Report[] => {
    const meant = roleGroups.find((group) => isMisspelling(name, group));
    const hosts = meant ? membersOf(view, name).filter((host) => !isIn(view, host, meant)) : [];
    if (hosts.length === 0) return [];
    return [
      {
        severity: 'block',
        message: `The group ${name} looks like a misspelling of ${meant}, which lacks ${listOf(hosts)}.`,
        fix: `Rename ${name} to ${meant}, or give it a name that cannot be mistaken for it.`,
        hosts,
        at: view.inventory.groups.get(name)?.at,
      },
    ];
  });
}

function kubeadmEtcdMismatch(view: RunView): Report[] {
  if (membersOf(view, 'etcd').length === 0 || !usesKubeadmEtcd(view)) return [];
  const hosts = nodesOf(view).filter(
    (host) => isIn(view, host, 'etcd') !== isIn(view, host, 'kube_control_plane'),
  );
  if (hosts.length === 0) return [];
  return [
    {
      severity: 'block',
      message: `With kubeadm etcd the members are exactly the control planes, but etcd and kube_control_plane differ by ${listOf(hosts)}.`,
      fix: 'List the same hosts in etcd and kube_control_plane.',
      hosts,
      at: view.inventory.groups.get('etcd')?.at,
    },
  ];
}

function groupsListedAsHosts(view: RunView): Report[] {
  const { groups, hosts: all, hostVarFiles } = view.inventory;
  const isNode = (name: string): boolean => setOf(nodesOf(view)).has(name);
  // A machine may share its name with a group, as a bastion does; it then has settings of its own.
  const hosts = [...new Set([...KUBESPRAY_GROUPS, ...groups.keys()])]
    .flatMap((name) => all.get(name) ?? [])
    .filter(({ name }) => KUBESPRAY_GROUPS.has(name) || isNode(name))
    .sort((a, b) => (a.at.line ?? 0) - (b.at.line ?? 0))
    .filter(
      ({ name, vars }) => vars.size === 0 && !hostVarFiles.has(name) && !isIn(view, name, name),
    )
    .map(({ name }) => name);
  if (hosts.length === 0) return [];
  return [
    {
      severity: 'block',
      message: `Group names are listed as hosts: ${listOf(hosts)}. Ansible would try to connect to them.`,
      fix: `List them as children of ${all.get(hosts[0]!)?.groups[0] ?? 'their parent group'}: add ":children" to the section's name, or use "children:" in YAML.`,
      hosts,
      at: whereListed(view, hosts[0]),
    },
  ];
}

/** The old names whose hosts reach the new group only while a playbook runs. */
function oldNamesRelied(view: RunView): [string, string][] {
  return [...OLD_GROUP_NAMES].filter(([oldName, group]) => {
    const written = view.inventory.members.get(group) ?? [];
    return (
      CLUSTER_GROUP_PARTS.includes(group) &&
      membersOf(view, oldName).some((host) => !setOf(written).has(host))
    );
  });
}

function outsideClusterGroup(view: RunView, release: Release): Report[] {
  const children = new Set(view.inventory.groups.get('k8s_cluster')?.children);
  const outside = (group: string): string[] =>
    children.has(group)
      ? []
      : membersOf(view, group).filter((host) => !isIn(view, host, 'k8s_cluster'));
  const hosts = [...union(CLUSTER_GROUP_PARTS.map(outside))];
  const oldNames = oldNamesRelied(view);
  const renames = view.inventory.groups.has('k8s-cluster')
    ? [...oldNames, ['k8s-cluster', 'k8s_cluster']]
    : oldNames;
  const rename = `Rename ${listOf(renames.map(([from, to]) => `${from} to ${to}`))}, in the hosts file and in group_vars.`;
  const at = view.inventory.groups.get(oldNames[0]?.[0] ?? 'k8s_cluster')?.at ?? {
    file: view.inventory.source.hostsFile,
  };
  const names = listOf(oldNames.map(([oldName]) => oldName));

  if (hosts.length > 0) {
    const byOldNames = release.behaviour.buildsClusterGroup;
    const cause = byOldNames
      ? `does not build k8s_cluster from old group names (${names})`
      : 'does not build k8s_cluster itself';
    const message = `Kubespray ${release.tag} ${cause}, so its plays would skip ${listOf(hosts)}.`;
    const fix = byOldNames
      ? rename
      : `Give the group k8s_cluster these children: ${listOf(CLUSTER_GROUP_PARTS.filter((group) => view.groups.has(group)))}.`;
    return [{ severity: 'block', message, fix, hosts, at }];
  }
  if (oldNames.length === 0) return [];
  const message = `The inventory relies on old group names (${names}). Kubespray maps them only for hosts inside --limit, so a limited run sees incomplete groups and can fail.`;
  return [{ severity: 'acknowledge', message, fix: rename, at }];
}
