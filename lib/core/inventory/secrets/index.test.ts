import { expect, test } from 'vitest';
import { valueFromJson, valueToJson, VaultText } from '../../model';
import { isSecretName, MASK } from './names';
import { maskText } from './text';
import { maskValue, withoutCiphertext } from './values';

test.each([
  'ansible_ssh_pass',
  'ansible_become_password',
  'kube_api_pwd',
  'rootpw',
  'ldap_bindpw',
  'kube_vip_bgp_peerpass',
  'hcloud_api_token',
  'clientSecret',
  'AWS_SECRET_ACCESS_KEY',
  'kubeadm_certificate_key',
  'client-key-data',
  'containerd_registry_auth',
])('%s names a secret', (name) => {
  expect(isSecretName(name)).toBe(true);
});

test.each([
  'ansible_ssh_private_key_file',
  'kube_token_auth',
  'kube_token_dir',
  'token_secret_name',
  'ssh_public_key',
  'topologyKey',
  'key',
  'bypass',
  'keycloak_url',
])('%s does not', (name) => {
  expect(isSecretName(name)).toBe(false);
});

test('values are masked at any depth, but switches, references and paths show', () => {
  const shown = { secret_on: true, token: '{{ vault_token }}', client_key: '/etc/ssl/a.pem' };
  const value = (secret: string) => ({
    ...shown,
    users: [{ name: 'ops', password: secret }],
    env: [{ name: 'DB_PASSWORD', value: secret }],
    proxy: `http://ops:${secret}@proxy.example.com:3128`,
  });
  expect(valueToJson(maskValue('all', valueFromJson(value('p@ss'))))).toEqual(value(MASK));
  expect([maskValue('pass', 1234), withoutCiphertext(new VaultText('61'))]).toEqual([MASK, MASK]);
});

test.each([
  'w1 ansible_password=hunter2 ip=192.0.2.1',
  `w1 ansible_password="a hunter2" ip=192.0.2.1`,
  `w1 users="{'name': 'a', 'password': 'hunter2'}"`,
  'ansible_become_pass = two words hunter2',
  '# old: ansible_password=hunter2',
  '  - password: hunter2 # hunter2',
  'password: "one\n  hunter2"',
  'ssh_key: |\n  one\n\n  # hunter2\n  hunter2',
  '# ssh_key: |\n#   hunter2',
  'tokens:\n- hunter2',
  'w1: {ip: 192.0.2.1, ansible_password: hunter2}',
  '{"a":1,"token":"hunter2"}',
  '- name: DB_PASSWORD\n  value: hunter2',
  'pem: |\n  -----BEGIN RSA PRIVATE KEY-----\n  hunter2\n  -----END RSA PRIVATE KEY-----',
  'aws_secret_key: /hunter2/abc',
  'https_proxy: https://ops:hunter2@proxy.example.com',
  'http_proxy=ops:hunter2@proxy.example.com:3128',
  'kubeadm join --token hunter2 --v=2',
  'ansible-playbook -e ansible_become_pass=hunter2 scale.yml',
  `ansible-playbook -e '{"ansible_password": "hunter2"}' scale.yml`,
  'ansible-playbook -e "{\\"ansible_password\\": \\"hunter2\\"}" scale.yml',
  'sshpass -p hunter2 ssh w1',
  'Could not reach http://ops:a@b/hunter2@proxy.example.com:3128/',
  'Could not reach ops:hunter2@proxy.example.com',
  'ansible_password=$hunter2',
  '"stdout": "Using token:\\nabcdef.hunter2hunter2ab"',
  'abcdef.hunter2hunter2ab   23h   authentication,signing',
  'curl -u ops:hunter2 -H "Authorization: Bearer hunter2hunter2" https://example.com',
])('%j is masked, line for line and once for all', (text) => {
  const masked = maskText(text);
  expect(masked).not.toContain('hunter2');
  expect(masked.split('\n')).toHaveLength(text.split('\n').length);
  expect(maskText(masked)).toBe(masked);
});

test.each([
  'Using certificate key:\nKEY\n',
  '"stdout": "[upload-certs] Using certificate key:\\nKEY",',
  '"[upload-certs] Using certificate key:",\n    "KEY"',
  '["[upload-certs] Using certificate key:", "KEY"]',
  '# kubeadm certs certificate-key\nKEY',
  '  --control-plane --certificate-key KEY',
  '  certificateKey: KEY',
])("kubeadm's certificate key in %j is masked, and a checksum is not", (text) => {
  const [key, checksum] = ['0f'.repeat(32), `\n${'1e'.repeat(32)}  hosts.ini`];
  expect(maskText(text.replace('KEY', key) + checksum)).toBe(text.replace('KEY', MASK) + checksum);
});

test('what follows a secret stays', () => {
  expect(maskText('w1 token=a ip=b\nssh_key: |\n  c\nnext: d')).toBe(
    `w1 token=${MASK} ip=b\nssh_key: |\n  ${MASK}\nnext: d`,
  );
});

test.each([
  'w1 ansible_ssh_private_key_file=~/.ssh/id kube_token_auth=true',
  'kube_encrypt_secret_data: false',
  'ETCDCTL_KEY=/etc/ssl/etcd/admin-key.pem etcdctl --key=/a.pem member list',
  'ansible-playbook --ask-become-pass scale.yml --private-key ~/.ssh/id',
  'image: example.com/a:1@sha256:1234',
  'ssh://ops@example.com:22/repo',
  'ssh -J ops@a.example.com:22,ops@b.example.com w1 --private-key=$HOME/.ssh/id_rsa',
  'https://example.com:5000/a@sha256:1234 https://example.com:8443/@v/list',
  '{"url":"https://a.example.com:1","mail":"ops@example.com"}',
  'root@cp1:~# docker run -u 1000:1000 a',
  'First pass: drain w1',
])('%j holds no secret and is left alone', (text) => {
  expect(maskText(text)).toBe(text);
});
