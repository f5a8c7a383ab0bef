import { describe, expect, test } from 'vitest';
import { HOSTS, IMAGE, inventoryIn, repositoryFiles } from '@/test/profiles';
import {
  compareInventories,
  explainVariable,
  findRelease,
  inventoryChecksum,
  namedTag,
  readInventory,
  selectInventory,
  encodeFile,
} from '..';

const read = (repository) => inventoryIn(repositoryFiles(repository));
const profileOf = (text) => read({ beside: { 'quorate.yml': text } }).profile;
const explain = (repository, name, extra?) =>
  explainVariable(read(repository), findRelease('v2.30.0'), 'w1', name, extra);
const VAULT = '$ANSIBLE_VAULT;1.1;AES256\n3030\n';

describe('a profile', () => {
  test('is read however it was saved, and however a playbook is called', () => {
    const text =
      '\ufeffvaultId: prod@pw\r\nuser:\r\nplaybooks: { remove_node: a.yml, upgrade-cluster.yml: b.yml }\r\n';
    expect(profileOf(text)).toEqual({
      via: 'checkout',
      vaultId: ['prod@pw'],
      playbooks: { 'remove-node': 'a.yml', upgrade: 'b.yml' },
    });
  });

  test.each([
    ['user: a\nvia: telnet', ':2: via: it must be one of checkout, collection, container, console'],
    ['via: container', ':1: via: a container needs an image'],
    ['\nimage: x', ':2: image: it is only for via: container'],
    ['usr: a', ':1: usr: this is not a setting of a profile'],
    ['user: --become', ':1: user: it must be one line that starts with no dash'],
    ['playbooks: { grow: a.yml }', 'playbooks.grow: this is not one of Kubespray’s playbooks'],
    ['extraVars: [site.yml]', 'there is no file site.yml'],
    ['', 'the profile is empty'],
    ['- a', 'takes "key: value" lines'],
  ])('%j is refused', (text, message) => {
    expect(() => profileOf(text)).toThrow(message);
  });
});

describe('extra variables', () => {
  const site = (text, more = {}) => ({
    profile: { extraVars: ['../common.yml', 'site.yml'] },
    beside: { 'site.yml': text, 'host_vars/w1.yml': 'a: host\nb: host\n' },
    top: { 'inventory/common.yml': 'a: common\nb: common\n' },
    ...more,
  });

  test('outrank the host, the later file winning, and yield to a later -e', () => {
    expect(explain(site('\na: site'), 'a')).toMatchObject({
      value: 'site',
      source: { layer: 'extra-vars', file: 'site.yml', line: 2 },
    });
    expect(explain(site('a: site'), 'b').value).toBe('common');
    expect(explain(site('a: site'), 'a', new Map([['a', 'given']])).value).toBe('given');
  });

  test('make every value unknown when they are encrypted', () => {
    expect(explain(site(VAULT), 'ip')).toMatchObject({
      state: 'unknown',
      presumed: '198.51.100.1',
    });
  });

  test('are checksummed and compared, and their secrets are masked', () => {
    const [before, after] = [read(site('a: 1')), read(site('a: 2'))];
    expect(inventoryChecksum(before.source)).not.toBe(inventoryChecksum(after.source));
    expect(compareInventories(before, after).variables).toMatchObject([
      { name: 'a', before: 1, after: 2, at: { file: 'site.yml' } },
    ]);
    const secret = site('db_password: hunter2hunter2\nmotd: use hunter2hunter2');
    expect(JSON.stringify(explain(secret, 'motd'))).not.toContain('hunter2');
  });

  test('survive a push, which sends only the inventory’s own files', () => {
    const top = {
      'inventory/common.yml': 'b: 1',
      'ansible.cfg': '[defaults]\ninventory=x,inventory/prod',
    };
    const { source } = read(site('a: 1', { top }));
    const sent = source.files.map((file) => ({ path: file.path, bytes: encodeFile(file) }));
    const received = readInventory(selectInventory(sent, 'hosts.ini'));
    expect(new Set(received.source.files)).toEqual(new Set(source.files));
  });
});

describe('ansible.cfg', () => {
  const labels = (config, more = {}) => ({
    vars: { node_labels: { a: 'all', deep: { x: 1 } } },
    beside: { 'host_vars/w1.yml': 'node_labels: { b: host, deep: { y: 2 } }', ...more },
    top: { 'ansible.cfg': `[galaxy]\ntoken = s3cret\n[defaults]\n${config}\n` },
  });

  test('merges mappings where it says so, and nothing else of it is kept', () => {
    const merging = labels('HASH_BEHAVIOUR: merge ; old habit');
    expect(explain(merging, 'node_labels').value).toEqual({
      a: 'all',
      b: 'host',
      deep: { x: 1, y: 2 },
    });
    expect(JSON.stringify(read(merging).source)).not.toContain('s3cret');
    expect(explain(labels('#hash_behaviour = merge'), 'node_labels').value).toEqual({
      b: 'host',
      deep: { y: 2 },
    });
  });

  test('with merging, a weaker encrypted file may add to a mapping', () => {
    const repository = labels('hash_behaviour = merge', { 'group_vars/kube_node.yml': VAULT });
    expect(explain(repository, 'node_labels').state).toBe('unknown');
  });

  test.each([`inventory = ${HOSTS},\n  common`, 'vars_plugins_enabled = host_group_vars,sops'])(
    'with %j a value is unknown',
    (config) => {
      expect(explain(labels(config), 'ip')).toMatchObject({
        state: 'unknown',
        reason: expect.stringMatching(/in ansible\.cfg$/),
      });
    },
  );

  test('one that changes nothing is no part of the inventory', () => {
    const usual = labels('fact_caching = jsonfile\ninventory = other,another');
    expect(read(usual).source).toEqual(read({ ...usual, top: {} }).source);
  });
});

test.each([
  [{ image: IMAGE }, {}, 'v2.30.0'],
  [{ image: 'example.com/runner:v1.2.3' }, {}, undefined],
  [
    {},
    {
      'requirements.yml':
        'collections: [{ name: "https://example.com/kubespray", version: v2.29.1 }]',
    },
    'v2.29.1',
  ],
  [
    {},
    {
      'requirements.yml':
        'collections: [{ name: "https://example.com/kubespray", version: master }]',
    },
    undefined,
  ],
  [
    {},
    {
      '.gitmodules': '[submodule "k"]\n\tpath = k\n\turl = https://example.com/kubespray.git',
      'k/galaxy.yml': 'name: kubespray\nversion: 2.28.1',
    },
    'v2.28.1',
  ],
])('the tag that %j and %j name is %s', (profile, files, tag) => {
  expect(namedTag({ via: 'checkout', ...profile }, HOSTS, (path) => files[path])?.tag).toBe(tag);
});
