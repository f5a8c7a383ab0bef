import { shown } from '../nodes';
import { firstAddress, liesWithin, parseSubnet, usesStack } from '../subnets';
import type { Check, Failure, Settings } from './check';

/** Some choices are checked only where they are used. */
const CHOICE_APPLIES: Record<string, (settings: Settings) => boolean> = {
  cloud_provider: (settings) => settings.isAssigned('cloud_provider'),
  external_cloud_provider: (settings) => settings.text('cloud_provider') === 'external',
  cilium_encryption_type: (settings) => settings.isOn('cilium_encryption_enabled'),
};

function stackIsOn({ view, host }: Settings, variable: string): boolean {
  return usesStack(view, host, variable.endsWith('_ipv6') ? 'ipv6' : 'ipv4');
}

function lacksRbac(settings: Settings, user: string): Failure | false {
  if (settings.isOn('kube_apiserver_use_authorization_config_file')) return false;
  const modes = settings.value('authorization_modes');
  return (
    Array.isArray(modes) &&
    !modes.includes('RBAC') && [
      `${user} needs RBAC, which authorization_modes lacks`,
      'Add RBAC to authorization_modes.',
    ]
  );
}

export const GENERAL_CHECKS: Record<string, Check> = {
  choice(settings, { variable, allowed = [] }) {
    if (CHOICE_APPLIES[variable]?.(settings) === false || allowed.includes(settings.text(variable)))
      return;
    return [
      `${variable} is ${shown(settings.text(variable))}, which this release does not support`,
      `Use one of ${allowed.join(', ')}.`,
    ];
  },

  'external-or-none': (settings) =>
    !['', 'external'].includes(settings.text('cloud_provider')) && [
      `cloud_provider is ${shown(settings.text('cloud_provider'))}, but this release supports only "external"`,
      'Set cloud_provider to external and name the cloud in external_cloud_provider, or leave it out.',
    ],

  boolean: (settings, { variable }) =>
    typeof settings.value(variable) !== 'boolean' && [
      `${variable} is not a real boolean`,
      'Write true or false without quotes in a YAML file. In an INI file, write True or False.',
    ],

  removed: (settings, { variable }) =>
    settings.isAssigned(variable) && [
      `${variable} is set, which this release refuses`,
      variable === 'etcd_kubeadm_enabled'
        ? 'Delete it. If it was true, set etcd_deployment_type to kubeadm.'
        : `Delete ${variable}. Kubespray's release notes name what replaced it.`,
    ],

  'bare-version': (settings, { variable }) =>
    settings.text(variable).startsWith('v') && [
      `${variable} starts with "v", which this release refuses`,
      'Drop the leading "v".',
    ],

  'pods-per-node'(settings, { variable }) {
    const exempt =
      settings.release.behaviour.evenEtcdAssert === 'preinstall' ? ['calico'] : ['calico', 'none'];
    if (exempt.includes(settings.text('kube_network_plugin'))) return;
    if (!settings.isIn('k8s_cluster') || !stackIsOn(settings, variable)) return;
    const [pods, prefix] = [variable, 'kube_network_node_prefix'].map((name) =>
      Number(settings.text(name)),
    );
    const room = 2 ** (32 - prefix!) - 2;
    return (
      pods! > room && [
        `kubelet_max_pods is ${pods}, but a node's /${prefix} holds 2^(32 − ${prefix}) − 2 = ${room} addresses`,
        `Lower kubelet_max_pods to ${room}.`,
      ]
    );
  },

  'dashboard-rbac': (settings) =>
    settings.isOn('dashboard_enabled') && lacksRbac(settings, 'dashboard_enabled'),

  'oci-rbac': (settings) =>
    settings.text('cloud_provider') === 'oci' && lacksRbac(settings, 'The oci cloud provider'),

  network: (settings, { variable }) =>
    stackIsOn(settings, variable) &&
    !parseSubnet(settings.value(variable)) && [
      `${variable} is ${shown(settings.text(variable))}, which is not a network`,
      'Write it as an address and a prefix length, such as 10.233.64.0/18.',
    ],

  'network-start'(settings, { variable }) {
    const subnet = stackIsOn(settings, variable) && parseSubnet(settings.value(variable));
    if (!subnet || firstAddress(subnet) === subnet.address.toString()) return;
    return [
      `${variable} is ${settings.text(variable)}, which does not start at the first address of its network`,
      `Write ${firstAddress(subnet)}/${subnet.prefix}.`,
    ];
  },

  'separate-networks'(settings, { variable }) {
    if (!stackIsOn(settings, variable)) return;
    const other = variable.replace('kube_pods_subnet', 'kube_service_addresses');
    const [pods, services] = [variable, other].map((name) => parseSubnet(settings.value(name)));
    if (!pods || !services || !liesWithin(pods, services)) return;
    return [
      `${variable} ${settings.text(variable)} lies within ${other} ${settings.text(other)}`,
      'Use the two separate ranges that the cluster was built with.',
    ];
  },

  'docker-etcd': (settings) =>
    settings.isIn('etcd') &&
    settings.text('etcd_deployment_type') === 'docker' &&
    settings.text('container_manager') !== 'docker' && [
      'etcd_deployment_type is docker, but container_manager is not',
      'Set container_manager to docker where the etcd hosts see it, or correct etcd_deployment_type.',
    ],

  'local-download': (settings) =>
    settings.isOn('download_localhost') &&
    !settings.isOn('download_run_once') && [
      'download_localhost is on without download_run_once',
      'Set download_run_once to true.',
    ],

  'kata-runtime': (settings, { variable }) =>
    settings.isOn(variable) &&
    settings.text('container_manager') === 'docker' && [
      `${variable} is on, but container_manager is docker`,
      `Turn off ${variable}.`,
    ],

  'gvisor-runtime': (settings, { variable }) =>
    settings.isOn(variable) &&
    settings.text('container_manager') !== 'containerd' && [
      `${variable} is on, but container_manager is not containerd`,
      `Turn off ${variable}.`,
    ],

  'containerd-minimum'(settings, { variable }) {
    if (settings.text('container_manager') !== 'containerd' || !/^\d/.test(settings.text(variable)))
      return;
    return belowMinimum(settings, variable, 'containerd_min_version_required');
  },

  'external-ca-renewal': (settings, { variable }) =>
    settings.isOn('kube_external_ca_mode') &&
    settings.isOn(variable) && [
      `${variable} and kube_external_ca_mode are both on`,
      `Turn off ${variable}.`,
    ],

  'plugin-list'(settings, { variable }) {
    const plugins = settings.value(variable);
    const first = Array.isArray(plugins) ? plugins[0] : undefined;
    return (
      typeof first === 'string' &&
      first.includes(',') && [
        `${variable} holds several plugins in one item`,
        'Give each plugin its own list item.',
      ]
    );
  },
};

export function belowMinimum(
  settings: Settings,
  variable: string,
  minimumVariable: string,
): Failure | false {
  const minimum = settings.text(minimumVariable);
  return (
    settings.isOlder(variable, minimum) && [
      `${variable} is ${shown(settings.text(variable))}, below the minimum of ${minimum}`,
      `Upgrade it as a change of its own, or use an older Kubespray tag.`,
    ]
  );
}
