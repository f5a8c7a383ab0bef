import { describe, expect, test } from 'vitest';
import { inventoryFrom } from '@/test/inventory';
import {
  CLUSTER_GROUP,
  ENCRYPTED_FILE,
  ENCRYPTED_VALUE,
  SMALL_CLUSTER,
  viewOf,
} from '@/test/variables';
import { findRelease, RELEASES } from '../releases';
import { PLAN_VARIABLES } from './plan-variables';
import { runView } from './run-view';
import { booleanVar, nodeAddress, stringVar } from './typed';

const OLD_NAMES =
  '[kube-master]\ncp1\n[etcd]\ncp1\n[kube-node]\nw1\n[k8s-cluster:children]\nkube-master\nkube-node\n';

describe('run-time groups', () => {
  test('k8s_cluster is built from v2.27 on, and its group_vars then apply', () => {
    const files = { 'group_vars/k8s_cluster.yml': 'bin_dir: /opt/bin' };
    expect(viewOf(files, 'v2.27.0').groups.get('k8s_cluster')).toEqual(['cp1', 'w1', 'w2']);
    expect(stringVar(viewOf(files, 'v2.27.0'), 'w1', 'bin_dir')).toBe('/opt/bin');
    expect(viewOf(files, 'v2.26.1').groups.has('k8s_cluster')).toBe(false);
    expect(stringVar(viewOf(files, 'v2.26.1'), 'w1', 'bin_dir')).toBe('/usr/local/bin');
  });

  test('old names fill k8s_cluster up to v2.26 and leave it empty afterwards', () => {
    expect(viewOf({ 'hosts.ini': OLD_NAMES }, 'v2.26.1').groups.get('k8s_cluster')).toEqual([
      'cp1',
      'w1',
    ]);
    const { groups } = viewOf({ 'hosts.ini': OLD_NAMES }, 'v2.27.0');
    expect([groups.get('kube_node'), groups.get('k8s_cluster')]).toEqual([['w1'], undefined]);
  });

  test('a built k8s_cluster is no parent, so it overrides a group that sorts before it', () => {
    const files = {
      'group_vars/k8s_cluster.yml': 'x: cluster',
      'group_vars/etcd.yml': 'x: etcd',
      'group_vars/kube_node.yml': 'x: node',
    };
    expect(['cp1', 'w1'].map((host) => stringVar(viewOf(files), host, 'x'))).toEqual([
      'cluster',
      'node',
    ]);
  });
});

describe('precedence', () => {
  test('each layer overrides the one before it', () => {
    const inventory = inventoryFrom({
      'hosts.ini': '[kube_node]\nw1 bin_dir=/host\n[kube_node:vars]\nbin_dir=/inline\n',
      'group_vars/all.yml': '\nbin_dir: /all',
      'host_vars/w1.yml': 'bin_dir: /file',
    });
    const view = runView(inventory, findRelease('v2.30.0'), new Map([['bin_dir', '/extra']]));
    expect(view.resolve('w1', 'bin_dir')).toMatchObject({
      value: '/extra',
      winner: { source: { layer: 'extra-vars' } },
      overridden: [
        { raw: '/file', source: { layer: 'host_vars' } },
        { raw: '/host', source: { layer: 'inventory-host', line: 2 } },
        { raw: '/all', source: { layer: 'group_vars', file: 'group_vars/all.yml', line: 2 } },
        { raw: '/inline', source: { layer: 'inventory-group', group: 'kube_node' } },
        { raw: '/usr/local/bin', source: { layer: 'role-defaults' } },
      ],
    });
  });

  test('the inventory cannot override a role variable', () => {
    const view = viewOf({ 'host_vars/w1.yml': 'containerd_min_version_required: "9"' });
    expect(view.resolve('w1', 'containerd_min_version_required')).toMatchObject({
      value: '1.3.7',
      winner: { source: { layer: 'role-vars' } },
    });
  });

  test.each([
    ['w1', 'w2'],
    ['w2', 'w1'],
  ])("one host's value never reaches another: %s before %s", (...hosts) => {
    const view = viewOf({
      'host_vars/w1.yml': 'kube_config_dir: /srv',
      'group_vars/all.yml': 'x: "{{ kube_cert_dir }}"',
    });
    const values = Object.fromEntries(hosts.map((host) => [host, stringVar(view, host, 'x')]));
    expect(values).toEqual({ w1: '/srv/ssl', w2: '/etc/kubernetes/ssl' });
  });

  test('hostvars does not see role defaults', () => {
    const view = viewOf({
      'group_vars/all.yml': `x: "{{ hostvars.cp1.kube_config_dir | default('none') }}"`,
    });
    expect(stringVar(view, 'w1', 'x')).toBe('none');
  });

  test('etcd_kubeadm_enabled forces kubeadm etcd up to v2.27', () => {
    const files = {
      'group_vars/all.yml': 'etcd_kubeadm_enabled: true\netcd_deployment_type: host',
    };
    const types = ['v2.27.1', 'v2.29.0'].map((tag) =>
      stringVar(viewOf(files, tag), 'cp1', 'etcd_deployment_type'),
    );
    expect(types).toEqual(['kubeadm', 'host']);
  });
});

describe('defaults', () => {
  test.each(RELEASES.map(({ tag }) => tag))(
    'every default that a plan depends on is known on %s',
    (tag) => {
      const view = viewOf({ 'hosts.ini': SMALL_CLUSTER + CLUSTER_GROUP }, tag);
      expect(
        PLAN_VARIABLES.filter((name) => view.resolve('cp1', name).state === 'unknown'),
      ).toEqual([]);
      expect(stringVar(view, 'cp1', 'kube_version')).toBe(findRelease(tag).kubeVersion.default);
      expect(stringVar(view, 'cp1', 'etcd_member_name')).toBe('etcd1');
      expect(stringVar(view, 'cp1', 'etcd_peer_url')).toBe('https://192.0.2.11:2380');
      expect(booleanVar(view, 'w1', 'loadbalancer_apiserver_localhost')).toBe(true);
      expect(booleanVar(view, 'w1', 'kube_proxy_deployed')).toBe(true);
    },
  );

  test('a default that is not recorded is unknown, and a made-up name is undefined', () => {
    expect(viewOf().resolve('w1', 'skydns_server')).toMatchObject({
      state: 'unknown',
      winner: { source: { layer: 'role-defaults' } },
    });
    expect(
      ['made_up', 'constructor', '__proto__'].map((name) => viewOf().resolve('w1', name).state),
    ).toEqual(Array(3).fill('undefined'));
  });
});

describe('Vault', () => {
  const files = {
    'group_vars/all/all.yml': 'early: 1\npassword: "{{ vault_password }}"',
    'group_vars/all/vault.yml': ENCRYPTED_FILE,
    'group_vars/kube_node.yml': `late: 2\nderived: "{{ early }}"\ntoken: ${ENCRYPTED_VALUE}`,
  };

  test('a file encrypted whole casts doubt only on what it could override', () => {
    const view = viewOf(files);
    expect(view.resolve('w1', 'late')).toMatchObject({ state: 'known', value: 2 });
    expect(view.resolve('w1', 'early')).toMatchObject({
      state: 'unknown',
      presumed: 1,
      winner: { raw: 1 },
    });
    expect(view.resolve('w1', 'derived')).toMatchObject({ state: 'unknown', presumed: 1 });
    expect(view.resolve('w1', 'absent')).toMatchObject({
      state: 'unknown',
      presumedUndefined: true,
    });
  });

  test('the typed helpers go on with presumed values, and never with a secret', () => {
    const view = viewOf(files);
    expect(
      ['kube_cert_dir', 'password', 'token'].map((name) => stringVar(view, 'w1', name)),
    ).toEqual(['/etc/kubernetes/ssl', undefined, undefined]);
    expect(nodeAddress(view, 'w1')).toBe('198.51.100.1');
  });
});

test.each([
  ['ip=192.0.2.1 access_ip=192.0.2.2', 'v2.30.0', '192.0.2.2'],
  ['ansible_host=192.0.2.1', 'v2.30.0', undefined],
  ['ip=192.0.2.1 access_ip="{{ ansible_eth1.ipv4.address }}"', 'v2.30.0', undefined],
  ['ip=192.0.2.1 ip6=2001:db8::1 ipv4_stack=False', 'v2.30.0', '2001:db8::1'],
  ['ip=192.0.2.1 ip6=2001:db8::1 ipv4_stack=False', 'v2.27.1', '192.0.2.1'],
])('the node address for %s on %s is %s', (variables, tag, address) => {
  expect(nodeAddress(viewOf({ 'hosts.ini': `[kube_node]\nw1 ${variables}` }, tag), 'w1')).toBe(
    address,
  );
});
