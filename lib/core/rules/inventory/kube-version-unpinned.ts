import { isSetByUser, stringVar } from '../../inventory';
import type { RunView } from '../../model';
import type { InventoryRule } from '../rule';
import { nodesWhere } from './alike-nodes';
import { affected, isIn, whereSet } from './nodes';

export const kubeVersionUnpinned: InventoryRule = {
  id: 'kube-version-unpinned',
  title: '`kube_version` is pinned for every node',
  severity: 'acknowledge',
  firesWhen: "Some node takes the release's default version.",
  why: "The default is the tag's newest version, so a newer checkout installs a newer kubelet. Hosts that only run etcd do not see `group_vars/k8s_cluster`, and choose their etcd version from the default.",
  fix: 'Set `kube_version` in `group_vars/all` to the version that the cluster runs.',
  upstream: ['roles/kubespray_defaults/defaults/main/main.yml'],
  isAboutInstalling: true,
  checkInventory(view, release) {
    const byPin = (pinned: boolean): string[] =>
      nodesWhere(view, (host) => isSetByUser(view, host, 'kube_version') === pinned);
    const unpinned = byPin(false);
    if (unpinned.length === 0) return [];
    const [pinned] = byPin(true);
    const { who, hosts } = affected(view, unpinned);
    const message = `kube_version is not set for ${who}, so Kubespray ${release.tag} would use its default, ${release.kubeVersion.default}.`;
    if (pinned === undefined) {
      const fix = 'Set kube_version in group_vars/all to the version that the cluster runs.';
      return [{ severity: 'acknowledge', message, fix }];
    }
    const movePlugin =
      isSetByUser(view, pinned, 'kube_network_plugin') &&
      !isSetByUser(view, unpinned[0]!, 'kube_network_plugin');
    return [
      {
        severity: 'acknowledge',
        message: message + etcdConsequence(view, unpinned, pinned),
        fix: `Move kube_version${movePlugin ? ' and kube_network_plugin' : ''} to group_vars/all, which every host sees.`,
        hosts,
        at: whereSet(view, pinned, 'kube_version'),
      },
    ];
  },
};

function etcdConsequence(view: RunView, unpinned: string[], pinned: string): string {
  const member = unpinned.find((host) => isIn(view, host, 'etcd'));
  const actual = member && stringVar(view, member, 'etcd_version');
  const intended = stringVar(view, pinned, 'etcd_version');
  return actual && intended && actual !== intended
    ? ` That selects etcd ${actual} instead of ${intended}.`
    : '';
}
