import type { RunView } from '../../model/variables';
import { isSetByUser } from '../../variables';
import type { InventoryRule, Report } from '../rule';
import { affected, groupBy, listOf, nodesOf, whereSet } from './nodes';

/** What a plan's commands and safety judgements are worked out from. */
const PLAN_VARIABLES = `
  ansible_host ansible_ssh_host ansible_connection ip access_ip ip6 access_ip6 ipv4_stack
  kube_version kube_override_hostname cloud_provider container_manager ignore_assert_errors
  bin_dir kube_config_dir kube_manifest_dir kube_cert_dir nginx_config_dir haproxy_config_dir
  etcd_config_dir etcd_cert_dir etcd_data_dir etcd_deployment_type etcd_kubeadm_enabled etcd_version
  etcd_events_cluster_enabled etcd_member_name etcd_address etcd_access_address etcd_peer_url
  kube_network_plugin calico_datastore cilium_identity_allocation_mode cilium_deploy_additionally
  kube_pods_subnet kube_network_node_prefix kube_external_ca_mode download_run_once download_localhost
  loadbalancer_apiserver loadbalancer_apiserver_localhost loadbalancer_apiserver_type
  apiserver_loadbalancer_domain_name kube_apiserver_port kube_apiserver_bind_address
  kube_vip_enabled kube_vip_controlplane_enabled kube_vip_address`
  .trim()
  .split(/\s+/);

export const unknownVariable: InventoryRule = {
  id: 'unknown-variable',
  title: 'The values that the plan depends on are known',
  severity: 'acknowledge',
  firesWhen:
    'A value that the plan depends on is encrypted or cannot be evaluated, or a file encrypted whole could override it.',
  why: 'Quorate never decrypts, runs a lookup or gathers facts. A wrong path or etcd type would make the commands wrong.',
  fix: 'Write the value in plain text, or check it on the controller and say so in the acknowledgement.',
  checkInventory(view) {
    const encryptedFiles = new Set<string>();
    const reports = PLAN_VARIABLES.flatMap((name) => {
      const byReason = groupBy(nodesOf(view), (host) => {
        const resolution = view.resolve(host, name);
        if (resolution.state !== 'unknown') return undefined;
        for (const file of resolution.encryptedFiles ?? []) encryptedFiles.add(file);
        // A default is unknown only through a variable that is reported itself.
        return resolution.presumed === undefined && isSetByUser(view, host, name)
          ? resolution.reason
          : undefined;
      });
      return [...byReason].map(([reason, hosts]) => ({ name, reason, hosts }));
    });
    return [
      ...[...groupBy(reports, ({ name }) => name).values()].map((causes) =>
        unevaluated(view, causes),
      ),
      ...encrypted([...encryptedFiles]),
    ];
  },
};

interface Cause {
  name: string;
  reason: string;
  hosts: [string, ...string[]];
}

function unevaluated(view: RunView, causes: [Cause, ...Cause[]]): Report {
  const [
    {
      name,
      reason,
      hosts: [first],
    },
  ] = causes;
  const { who, hosts } = affected(
    view,
    causes.flatMap((cause) => cause.hosts),
  );
  return {
    severity: 'acknowledge',
    message: `${name} is unknown for ${who}: ${causes.length > 1 ? `for ${first} ` : ''}${reason}.`,
    fix: `Write ${name} as a plain value, or check on the controller that the plan suits its real value.`,
    hosts,
    at: whereSet(view, first, name),
  };
}

function encrypted(files: string[]): Report[] {
  if (files[0] === undefined) return [];
  return [
    {
      severity: 'acknowledge',
      message: `Ansible Vault hides all of ${listOf(files)}. The plan assumes that no version, path, address, etcd, network or balancer setting is in there.`,
      fix: 'Check with ansible-vault view that only secrets are set there. Values encrypted one by one, with !vault, need no such check.',
      at: { file: files[0] },
    },
  ];
}
