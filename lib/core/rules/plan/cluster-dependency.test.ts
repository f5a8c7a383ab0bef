import { expect, test } from 'vitest';
import { finding, foundIn, removeWorker } from '@/test/own-steps';
import { addressOf, clusterFiles, playbook } from '@/test/plans';

const W3 = addressOf('w3');
const found = (vars, steps = removeWorker()) => foundIn('cluster-dependency', steps, { vars });
const removal = (host) => [playbook(`remove-node.yml -e node=${host}`)];

test('the API’s one address may not leave', () => {
  const at = (port) => ({ loadbalancer_apiserver: { address: addressOf('cp3'), port } });
  expect(found(at(6443), removal('cp3'))).toMatchObject([{ severity: 'block', hosts: ['cp3'] }]);
  expect(found(at(8383), removal('cp3'))).toMatchObject([{ severity: 'acknowledge' }]);
  expect(found(at(6443))).toEqual([]);
});

test.each([
  ['registry_host', `${W3}:5000`],
  ['files_repo', 'http://w3.example.com/files'],
  ['http_proxy', `http://user:secret@${W3}:3128`],
  ['download_delegate', 'w3'],
  ['ntp_servers', [`${W3} iburst`]],
  ['upstream_dns_servers', ['192.0.2.53', W3]],
  ['containerd_registries_mirrors', [{ prefix: 'docker.io', mirrors: [{ host: `http://${W3}` }] }]],
  ['ansible_ssh_common_args', '-o ProxyJump=ops@w3'],
  ['site_nfs', `${W3}:/export`],
])('%s names the host that leaves', (name, value) => {
  expect(found({ [name]: value })).toMatchObject([finding('acknowledge', `is named in ${name}.`)]);
});

test.each([
  ['no_proxy', `localhost,${W3},w3`],
  ['supplementary_addresses_in_ssl_keys', [W3]],
  ['registry_host', `${W3}0:5000`],
  ['files_repo', 'http://files.example.com/w3'],
  ['cluster_name', 'w3'],
])('%s: %j is no dependency', (name, value) => {
  expect(found({ [name]: value })).toEqual([]);
});

function foundWith(sections, vars) {
  const files = clusterFiles({ vars });
  files['hosts.ini'] += sections;
  return foundIn('cluster-dependency', removal('w3'), { files });
}

test('the bastion is the host that leaves', () => {
  expect(foundWith(`[bastion]\nbastion ansible_host=${W3}\n`)).toMatchObject([
    finding('acknowledge', 'bastion'),
  ]);
});

test('the last route reflector leaves', () => {
  const vars = { peer_with_calico_rr: true, cluster_id: '1.0.0.1' };
  expect(foundWith('[calico_rr]\nw3\n', vars)).toMatchObject([finding('block', 'reflector')]);
  expect(foundWith('[calico_rr]\nw2\nw3\n', vars)).toEqual([]);
});
