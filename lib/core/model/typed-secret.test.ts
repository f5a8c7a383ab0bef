import { expect, test } from 'vitest';
import { typedSecretIn } from './typed-secret';

test.each([
  ['TOKEN=abc rm -rf /var/lib/etcd', 'a token'],
  ['ansible-playbook -e ansible_become_pass=hunter2 scale.yml', 'a password'],
  [`ansible-playbook -e '{"ansible_password": "hunter2"}' scale.yml`, 'a password'],
  ['ansible_password: hunter', 'a password'],
  ['The password is hunter2!', 'a password'],
  ['sshpass -p hunter2 ssh w1', 'a password'],
  ['curl -fsS -u ops:hunter2 https://example.com', 'a password'],
  ['curl https://ops:hunter2@example.com', 'a password in a URL'],
  ['curl -H "Authorization: Bearer abc123def456" https://example.com', 'a token'],
  ['kubeadm token delete abcdef.0123456789abcdef', 'a token'],
  ['kubeadm join --certificate-key 0a1b2c', 'a key'],
  ['-----BEGIN OPENSSH PRIVATE KEY-----', 'a private key'],
])('%j holds %s', (text, phrase) => {
  expect(typedSecretIn(text)).toBe(phrase);
});

test.each([
  'ansible-playbook --private-key=$HOME/.ssh/id_rsa --ask-become-pass scale.yml',
  'ansible-playbook --vault-password-file ~/.vault -e @secrets.yml scale.yml',
  'ansible-playbook -e ansible_password="{{ vault_pw }}" -e kubeadm_refresh_token=true scale.yml',
  'curl -H "Authorization: Bearer $TOKEN" -u "ops:$PASSWORD" https://ops:$PW@example.com',
  'TOKEN=$(kubeadm token create) && kubeadm join --token "$TOKEN"',
  'docker run -u 1000:1000 example.com:5000/a@sha256:1234',
  'kubectl get secret cilium-ca -n kube-system',
  'etcdctl --key=/etc/ssl/etcd/admin-key.pem member list',
  'First pass: drain w1',
  'The password is in the vault. Token: ask Ana. Use the --token flag, or --password from the safe.',
])('%j holds none', (text) => {
  expect(typedSecretIn(text)).toBeUndefined();
});
