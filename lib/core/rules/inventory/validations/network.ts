import ipaddr from 'ipaddr.js';
import { isSetByUser, versionsWithChecksums } from '../../../inventory';
import { membersOf, shown } from '../nodes';
import { usesStack } from '../subnets';
import type { Check, Settings } from './check';
import { belowMinimum } from './general';

function encapsulates(settings: Settings, variable: string): boolean {
  return ['Always', 'CrossSubnet'].includes(settings.text(variable));
}

const strictArp: Check = (settings, { variable }) =>
  settings.isOn('kube_vip_arp_enabled') &&
  settings.text('kube_proxy_mode') === 'ipvs' &&
  !settings.isOn(variable) && [
    `kube-vip uses ARP and kube-proxy uses ipvs, but ${variable} is off`,
    `Set ${variable} to true.`,
  ];

export const NETWORK_CHECKS: Record<string, Check> = {
  'one-encapsulation': (settings) =>
    encapsulates(settings, 'calico_ipip_mode') &&
    encapsulates(settings, 'calico_vxlan_mode') && [
      'calico_ipip_mode and calico_vxlan_mode are both on',
      'Set the one that the cluster does not use to Never. VXLAN is on by default.',
    ],

  'azure-vxlan': (settings) =>
    settings.text('cloud_provider') === 'azure' &&
    (encapsulates(settings, 'calico_ipip_mode') ||
      !encapsulates(settings, 'calico_vxlan_mode')) && [
      'Calico is not set to VXLAN alone, which Azure needs',
      'Set calico_ipip_mode to Never and calico_vxlan_mode to Always.',
    ],

  'calico-version'(settings, { variable }) {
    const { view, host, release } = settings;
    if (
      !isSetByUser(view, host, variable) ||
      isSetByUser(view, host, 'calico_crds_archive_checksums')
    )
      return;
    const known = versionsWithChecksums(release, 'calico');
    return (
      !known.includes(settings.text(variable)) && [
        `${variable} is ${shown(settings.text(variable))}, for which this release has no checksum`,
        `Use a version from ${known.at(-1)} to ${known[0]}, spelt that way, or the Kubespray tag that built the cluster.`,
      ]
    );
  },

  'reflector-id': (settings, { variable }) =>
    settings.host === membersOf(settings.view, 'kube_control_plane')[0] &&
    settings.isOn('peer_with_calico_rr') &&
    !ipaddr.IPv4.isValidFourPartDecimal(settings.text(variable)) && [
      'The cluster has Calico route reflectors, but cluster_id is not an IPv4 address',
      'Set cluster_id, such as 1.0.0.1, for the route reflectors and the nodes that peer with them.',
    ],

  'pool-name': (settings, { variable }) =>
    !/^[\w.\\-]{2,63}$/.test(settings.text(variable)) && [
      `${variable} is not a valid name`,
      'Use 2 to 63 letters, digits, "-", "_" and ".".',
    ],

  'needs-kdd': (settings, { variable }) =>
    settings.isOn(variable) &&
    settings.text('calico_datastore') !== 'kdd' && [
      `${variable} is on, but calico_datastore is not kdd`,
      `Turn off ${variable}.`,
    ],

  'no-ipv6-ipip': (settings, { variable }) =>
    usesStack(settings.view, settings.host, 'ipv6') &&
    settings.text(variable) !== 'Never' && [
      `${variable} is on, but Calico has no IP-in-IP for IPv6`,
      `Set ${variable} to Never.`,
    ],

  'cilium-owner': (settings, { variable }) =>
    settings.usesCilium() &&
    settings.text(variable) !== 'root' && [
      `${variable} is ${shown(settings.text(variable))}, but Cilium needs root`,
      `Set ${variable} to root.`,
    ],

  'ipsec-key': (settings, { variable }) =>
    settings.isOn('cilium_encryption_enabled') &&
    settings.text('cilium_encryption_type') === 'ipsec' &&
    settings.text('cilium_tunnel_mode') === 'vxlan' &&
    // A key is what an encrypted file is for.
    settings.view.resolve(settings.host, variable).state === 'undefined' && [
      `Cilium encrypts with IPsec, but ${variable} is not set`,
      `Set ${variable} to the key that the cluster uses.`,
    ],

  'cluster-id-range'(settings, { variable }) {
    const id = settings.value(variable);
    return (
      typeof id === 'number' &&
      (id < 0 || id > 255) && [`${variable} is ${id}`, 'Use a number from 0 to 255.']
    );
  },

  'cilium-minimum': (settings, { variable }) =>
    belowMinimum(settings, variable, 'cilium_min_version_required'),

  'hubble-buffer'(settings, { variable }) {
    const size = settings.value(variable);
    const isValid =
      typeof size === 'number' && size > 0 && size < 2 ** 16 && (size & (size + 1)) === 0;
    return (
      size !== undefined &&
      !isValid && [
        `${variable} is not one less than a power of two`,
        'Use 1, 3, 7 and so on, up to 65535.',
      ]
    );
  },

  'gateway-api': (settings, { variable }) =>
    settings.isOn(variable) &&
    settings.isOn('gateway_api_enabled') &&
    settings.isOlder('cilium_version', '1.20.0') &&
    !settings.isOlder('gateway_api_version', '1.5.0') &&
    settings.text('gateway_api_channel') === 'standard' && [
      "Cilium before 1.20 does not work with the Gateway API's standard channel from 1.5",
      'Pin gateway_api_version below 1.5.0, or use the experimental channel.',
    ],

  'custom-manifests': (settings, { variable }) =>
    !settings.isOn('custom_cni_chart_release_name') &&
    !settings.isOn(variable) && [
      'The network plugin is custom_cni, with no manifests and no chart',
      `Set ${variable} or custom_cni_chart_release_name.`,
    ],

  'strict-arp': strictArp,

  'strict-arp-with-proxy': (settings, fact) =>
    !settings.isOn('kube_proxy_remove') && strictArp(settings, fact),

  'one-bgp-source': (settings, { variable }) =>
    settings.isOn('kube_vip_bgp_enabled') &&
    settings.text(variable).trim() !== '' &&
    settings.text('kube_vip_bgp_sourceif').trim() !== '' && [
      `${variable} and kube_vip_bgp_sourceif are both set`,
      'Keep one of them.',
    ],
};
