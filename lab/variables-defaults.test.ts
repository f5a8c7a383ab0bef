import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRelease, readInventory, runView } from '@/lib/core/inventory';
import { releaseVariable, VARIABLE_RECORD } from '@/lib/core/inventory/releases/variables';
import { sourceFrom } from '@/test/inventory';
import { asAnswer, resolveWithAnsible } from './support/ansible-variables';

const HOSTS = `
[kube_control_plane]
cp1 ip=192.0.2.11
[etcd]
e1 ip=192.0.2.31 access_ip=198.51.100.31
cp1
[kube_node]
w1 ip=192.0.2.21
[k8s_cluster:children]
kube_control_plane
kube_node
`;
const SETTINGS = [
  {},
  {
    loadbalancer_apiserver: { address: '192.0.2.9', port: 443 },
    download_localhost: true,
    cloud_provider: 'aws',
  },
  { kube_network_plugin: 'cilium', cilium_kube_proxy_replacement: true, ipv6_stack: true },
  { kube_network_plugin: 'cilium', cilium_kube_proxy_replacement: 'strict', ipv4_stack: false },
  { calico_bpf_enabled: true, etcd_deployment_type: 'docker', kube_config_dir: '/srv/kubernetes' },
];

test("recorded and restated defaults have the values of Kubespray's own", (context) => {
  const checkout =
    process.env.KUBESPRAY_DIR ?? context.skip('set KUBESPRAY_DIR to a Kubespray checkout');
  const version = /^version: (\S+)/m.exec(readFileSync(join(checkout, 'galaxy.yml'), 'utf8'))![1];
  const release = findRelease(`v${version}`);
  const role = ['roles/kubespray_defaults', 'roles/kubespray-defaults'].find((path) =>
    existsSync(join(checkout, path, 'defaults')),
  )!;
  const names = (['role-defaults', 'role-vars'] as const).flatMap((kind) =>
    Object.keys(VARIABLE_RECORD[kind]).filter((name) =>
      releaseVariable(release, kind, name)?.file.startsWith(role),
    ),
  );

  const cases = SETTINGS.map((settings) => {
    const source = sourceFrom({
      'hosts.ini': HOSTS,
      'group_vars/all.json': JSON.stringify(settings),
    });
    const view = runView(readInventory(source), release);
    // Only what Quorate can evaluate is put to Ansible, so that no lookup runs.
    const known = names.filter((name) => view.resolve('cp1', name).state === 'known');
    return { view, question: { source, names: known, roles: [join(checkout, role)] } };
  });
  const answers = resolveWithAnsible(
    context,
    cases.map(({ question }) => question),
  );

  let compared = 0;
  cases.forEach(({ view }, index) => {
    for (const [host, values] of Object.entries(answers[index].hosts)) {
      for (const [name, ansible] of Object.entries(values)) {
        const ours = view.resolve(host, name);
        // These need a fact that a task sets, a role's defaults or a collection that is not loaded here.
        if (ours.state !== 'known' || ansible.error) continue;
        expect.soft(asAnswer(ours.value), `${name} on ${host}, settings ${index}`).toEqual(ansible);
        compared += 1;
      }
    }
  });
  console.info(`${release.tag}: ${compared} values compared`);
  expect(compared).toBeGreaterThan(names.length * SETTINGS.length);
});
