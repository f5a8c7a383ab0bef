// The list of downloads against real Ansible's templating, and the planner's against the list.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutTag, readCheckout } from '@/lib/cli/mirror/checkout';
import { findRelease, listDownloads, readInventory, runView } from '@/lib/core/inventory';
import { recordedVariables } from '@/lib/core/inventory/downloads/recorded';
import { sourceFrom } from '@/test/inventory';
import { CLUSTER_GROUP, SMALL_CLUSTER } from '@/test/variables';
import { resolveWithAnsible } from './support/ansible-variables';

const SWITCHES = `kata_containers gvisor crun helm krew gateway_api prometheus_operator_crds metallb
  kube_vip cinder_csi aws_ebs_csi csi_snapshot_controller cert_manager ingress_nginx ingress_alb
  dashboard registry metrics_server local_path_provisioner local_volume_provisioner typha
  calico_apiserver`.split(/\s+/);
const SETTINGS = [
  {},
  {
    ansible_architecture: 'aarch64',
    container_manager: 'crio',
    kube_network_plugin: 'flannel',
    loadbalancer_apiserver_type: 'haproxy',
  },
  {
    container_manager: 'docker',
    etcd_deployment_type: 'docker',
    kube_network_plugin: 'cilium',
    cilium_enable_hubble: true,
  },
  {
    ...Object.fromEntries(SWITCHES.map((name) => [`${name}_enabled`, true])),
    deploy_netchecker: true,
    containerd_static_binary: true,
  },
];

const ASKED = `{% for one in downloads.values() if one.enabled and group_names | intersect(one.groups) %}
{% if one.container | d(false) %}{{ one.repo }}:{{ one.tag }}{% else %}{{ one.url }} {{ one.checksum if 'checksum' in one else 'sha256:' ~ one.sha256 }}{% endif %},{% endfor %}`;

/** What the download role leaves to kubeadm and to other roles. */
const BEYOND_THE_ROLE =
  /\/kube-(apiserver|controller-manager|scheduler|proxy):|skopeo|metallb\/speaker|\/etcd-v/;

function casesOf(context) {
  const checkout =
    process.env.KUBESPRAY_DIR ?? context.skip('set KUBESPRAY_DIR to a Kubespray checkout');
  const release = findRelease(checkoutTag(checkout));
  const kubespray = readCheckout(checkout);
  const cases = SETTINGS.map((settings) => {
    const facts = {
      ansible_architecture: 'x86_64',
      ansible_system: 'Linux',
      ansible_facts: { system: 'Linux' },
    };
    const source = sourceFrom({
      'hosts.ini': SMALL_CLUSTER + CLUSTER_GROUP,
      'group_vars/all.json': JSON.stringify({ ...facts, ...settings, asked: ASKED }),
    });
    const view = runView(readInventory(source), release);
    const listOf = (host, variables = kubespray) =>
      listDownloads({
        runs: [{ view, hosts: [host] }],
        kubespray: variables,
        factsOf: () => new Map(),
      });
    return { source, listOf };
  });
  return { checkout, release, cases };
}

test('the list has what Ansible makes of the checkout’s downloads', (context) => {
  const { checkout, cases } = casesOf(context);
  const role = ['kubespray_defaults', 'kubespray-defaults']
    .map((name) => join(checkout, 'roles', name))
    .find((path) => existsSync(join(path, 'defaults')));
  const answers = resolveWithAnsible(
    context,
    cases.map(({ source }) => ({ source, names: ['asked'], roles: [role] })),
  );
  cases.forEach(({ listOf }, index) => {
    for (const host of ['cp1', 'w1']) {
      const { value, error } = answers[index].hosts[host].asked;
      const theirs = String(value ?? error)
        .split(',')
        .map((one) => one.trim())
        .filter(Boolean);
      const { files, images } = listOf(host);
      const ours = [
        ...files.map(({ url, checksum }) => `${url} ${checksum}`),
        ...images.map(({ name }) => name),
      ];
      const compared = ours.filter((one) => theirs.includes(one) || !BEYOND_THE_ROLE.test(one));
      expect
        .soft(compared.sort(), `${host}, settings ${index}`)
        .toEqual([...new Set(theirs)].sort());
    }
  });
});

test('the planner, which has no checkout, asks for what the list has, or names it', (context) => {
  const { release, cases } = casesOf(context);
  const itemsOf = ({ files, images }) => [
    ...files.map(({ url }) => url),
    ...images.map(({ name }) => name),
  ];
  cases.forEach(({ listOf }, index) => {
    for (const host of ['cp1', 'w1']) {
      const planned = listOf(host, recordedVariables(release));
      const [asked, listed] = [itemsOf(planned), itemsOf(listOf(host))];
      // The record cannot tell which releases download the liveness probe.
      const left = listed.filter((one) => !asked.includes(one) && !one.includes('livenessprobe'));
      const named = planned.unknown.filter(({ kind }) => kind === 'download');
      expect
        .soft(
          asked.filter((one) => !listed.includes(one)),
          host,
        )
        .toEqual([]);
      expect.soft(left, `${host}, settings ${index}`).toHaveLength(named.length);
    }
  });
});
