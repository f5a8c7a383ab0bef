import { expect, test } from 'vitest';
import { inventoryFrom } from '@/test/inventory';
import { LEAK, SECRET, SHAPES } from '@/test/secret-shapes';
import { diffInventories } from '../files/diff';
import { inventoryListing } from '../files/host-variables';
import { shownText } from '../files/shown-text';
import { findRelease } from '../releases';
import { listVariables } from '../variables/explain';
import { secretsOf } from './inventory-secrets';
import { MASK } from './names';

const withVars = (yaml: string) =>
  inventoryFrom({ hosts: '[kube_node]\nw1\n', 'host_vars/w1.yml': yaml });
const indented = (yaml: string) => yaml.replace(/^/gm, '      ');

const CASES = Object.entries(SHAPES).flatMap(([name, { yaml, ini, isNameless }]) => {
  const forms = {
    host_vars: yaml && { hosts: 'w1\n', 'host_vars/w1.yml': yaml },
    'a YAML hosts file': yaml && { 'hosts.yml': `all:\n  hosts:\n    w1:\n${indented(yaml)}\n` },
    'a host line': ini && { hosts: `w1 ${ini}\n` },
    'a vars section': ini && { hosts: `w1\n[all:vars]\n${ini}\n` },
  };
  const audiences = isNameless ? ['viewer'] : ['viewer', 'owner'];
  return Object.entries(forms).flatMap(([form, files]) =>
    files ? audiences.map((audience) => [name, form, audience, files]) : [],
  );
});

test.each(CASES)('%s in %s is hidden from the %s', (_, __, audience, files) => {
  const inventory = inventoryFrom(files);
  const shown = [
    diffInventories(inventory, inventoryFrom({ other: 'w9\n' }), audience),
    listVariables(inventory, findRelease('v2.30.0'), 'w1', audience),
    audience === 'owner' && inventoryListing(inventory, { mask: true }),
  ];
  expect(JSON.stringify(shown)).not.toMatch(LEAK);
  for (const file of inventory.source.files) {
    const text = shownText(inventory, file, secretsOf(inventory), audience);
    expect(text.split('\n')).toHaveLength(file.text.split('\n').length);
  }
});

test.each([
  ['hosts', '', (name: string) => `${name} ipmi=${SECRET}\n`],
  ['hosts.yml', 'all:\n  hosts:\n', (name: string) => `    ${name}:\n      ipmi: ${SECRET}\n`],
])('edits far apart in a long %s are each masked', (path, head, entry) => {
  const names = Array.from({ length: 900 }, (_, index) => `w${index}`);
  const listing = (hosts: string[]) => inventoryFrom({ [path]: head + hosts.map(entry).join('') });
  const fewer = names.filter((name) => !['w300', 'w899'].includes(name));
  const { patch } = diffInventories(listing(names), listing(['new', ...fewer]), 'viewer');
  expect(patch).not.toMatch(LEAK);
  expect(patch.match(/^[-+] *\w+/gm).join()).toMatch(/\+ *new.*- *w300.*- *w899/);
});

test('a viewer reads ordinary files as they are', () => {
  const files = [
    {
      hosts:
        '# Note: new rack\n[etcd]\ncp1 ansible_host=192.0.2.1 ansible_user=ops slots=4 # ip=192.0.2.9\n',
    },
    {
      'hosts.yml':
        'all:\n  hosts:\n    w1: &a {ip: 192.0.2.1, node_labels: {a: b}}\n    w2:\n      <<: *a\n  children:\n    etcd:\n      hosts: w1\n    b:\n',
    },
    {
      'hosts.json':
        '{"_meta": {"hostvars": {"w1": {"ip": "192.0.2.1"}}}, "a": {"hosts": ["w1"], "children": ["b"]}, "b": ["w1"]}',
    },
  ];
  for (const inventory of files.map(inventoryFrom)) {
    const [file] = inventory.source.files;
    expect(shownText(inventory, file, secretsOf(inventory), 'viewer')).toBe(file.text);
  }
});

test.each([
  `a_token: ${SECRET}`,
  `a_token: "{{ b }}"\nb: ${SECRET}`,
  `a_token: "{{ lookup('env', 'A') | default('${SECRET}', true) }}"`,
  `http_proxy: http://ops:${SECRET}@proxy`,
  `kube_vip_bgppeers: ["192.0.2.1:65000:${SECRET}:false"]`,
])('the value in %j is hidden wherever it appears', (yaml) => {
  const secrets = secretsOf(withVars(yaml));
  expect(secrets.mask(`sudo: x${SECRET}: not found, ${btoa(SECRET)}`)).toBe(
    `sudo: x${MASK}: not found, ${MASK}`,
  );
  expect([secrets.areIn(`echo ${SECRET}`), secrets.areIn('echo A')]).toEqual([true, false]);
});

test('a short secret is hidden as a word, and a common word or a part of a login not at all', () => {
  const secrets = secretsOf(
    withVars(`
a_password: tiger
b_password: kube
c_password: kube_node
d_password: "2379"
e_password: "{{ cluster_name }}-{{ lookup('password', credentials_dir + '/e.creds') }}"
cluster_name: prod.example
containerd_registry_auth: [{ registry: mirror.example.com, username: deploy, password: ready }]`),
  );
  const harmless = 'tigera kube-proxy kube_node :2379 prod.example deploy mirror.example.com ready';
  expect(secrets.mask(`tiger ${harmless}`)).toBe(`${MASK} ${harmless}`);
});
