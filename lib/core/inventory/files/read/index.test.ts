import { describe, expect, test } from 'vitest';
import { inventoryFrom } from '@/test/inventory';
import { Float, UnsafeText, VaultText } from '../../../model';
import { inventoryChecksum } from '../checksum';
import { decodeFile, encodeFile, textFile } from '../encoding';
import { groupsOfHost, hostVariables, inventoryListing } from '../host-variables';
import { readInventory } from './index';

const membersOf = (text: string, name = 'hosts') =>
  inventoryListing(inventoryFrom({ [name]: text })).groups;
const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

describe('hosts files', () => {
  test('ranges may be padded, stepped, alphabetic and combined', () => {
    expect(membersOf('w[08:10]\ns[0:5:2]\nr[a:b]-[1:2]').all.join(' ')).toBe(
      'w08 w09 w10 s0 s2 s4 ra-1 ra-2 rb-1 rb-2',
    );
  });

  test('a group has its own hosts first, then its children in the order of their declaration', () => {
    expect(membersOf('[p:children]\nb\na\n[a]\na1\n[b]\nb1\n[p]\np1').p).toEqual([
      'p1',
      'a1',
      'b1',
    ]);
  });

  test.each([0, 1, 30])('a host listed again keeps its first place, with %i other groups', (n) => {
    const others = repeat(n, (index) => `[other${index}]\na`);
    const { groups } = inventoryFrom({ hosts: `c\nc\n${others}\n[p]\nb\na\nb\nd\na\nd` });
    expect(groups.get('p').hosts).toEqual(['b', 'a', 'd']);
    expect(groups.get('ungrouped').hosts).toEqual(['c']);
  });

  test('ports are split from names and from bracketed IPv6 addresses only', () => {
    const { hostvars } = inventoryListing(
      inventoryFrom({ hosts: 'a:22\n[2001:db8::1]:23\n2001:db8::2' }),
    );
    expect(hostvars).toEqual({
      a: { ansible_port: 22 },
      '2001:db8::1': { ansible_port: 23 },
      '2001:db8::2': {},
    });
  });

  test('INI values are Python literals', () => {
    const inventory = inventoryFrom({ hosts: `a f=1.10 t=True s=true q="'1'" l="[1, 'b']" z=007` });
    expect(Object.fromEntries(hostVariables(inventory, 'a'))).toEqual({
      f: new Float(1.1),
      t: true,
      s: 'true',
      q: '1',
      l: [1, 'b'],
      z: '007',
    });
  });

  test('saved ansible-inventory output is read, with a warning that Ansible cannot take it', () => {
    const vars = { a: { __ansible_unsafe: '{{ x }}' }, b: { __ansible_vault: 'c' } };
    const inventory = inventoryFrom({
      'list.txt': JSON.stringify({
        _meta: { hostvars: { cp1: vars } },
        all: { children: ['ungrouped', 'etcd', 'empty'] },
        etcd: { hosts: ['cp2', 'cp1'], vars: { c: 1 } },
      }),
    });
    expect(inventory.members.get('etcd')).toEqual(['cp2', 'cp1']);
    expect([...hostVariables(inventory, 'cp1').values()]).toEqual([
      1,
      new UnsafeText('{{ x }}'),
      new VaultText('c'),
    ]);
    expect(inventory.warnings[0].cause).toMatch(/cannot take after -i/);
  });

  test.each([
    ['hosts', '[a]\nw1 b="c', 'hosts:2: a " quote is never closed'],
    ['hosts', '[a]\nw1 ; old', /hosts:2: .*begins with #/],
    ['hosts', '[kube node]', /hosts:1: .*no spaces/],
    ['hosts', '[a:children]\nb', /hosts:2: .*no \[b\] section/],
    ['hosts', '[a:children]\nb\n[b:children]\na', /cycle: a > b > a/],
    ['hosts.ini', 'all:\n  hosts:', /rename it to end in .yml/],
    ['hosts.yml', 'all:\n  hosts:\n    - w1', /hosts.yml:3: .*no dash/],
    ['hosts.yml', 'all:\n  hosts:\n    a:\n   b:', /hosts.yml:4: .*line up/],
    ['hosts.yml', 'all:\n  hosts:\n    a:\n      b:\u00a01\n      c: 2', /hosts.yml:4: .*U\+00A0/],
    ['aws.yml', 'plugin: aws_ec2', /never runs.*ansible-inventory -i aws.yml --list/],
    ['hosts', '#!/usr/bin/env python3\nprint(1)', /never runs.*--list/],
    ['hosts', '$ANSIBLE_VAULT;1.1;AES256\n61', /encrypted with Vault/],
  ])('%s holding %j is refused with its cause', (name, text, message) => {
    expect(() => inventoryFrom({ [name]: text })).toThrow(message);
  });

  test('an error that quotes a line leaves out its secret, and what may be the rest of it', () => {
    expect(() => inventoryFrom({ hosts: 'w1 ansible_password=first second' })).toThrow(
      '"w1 ansible_password=********"',
    );
  });

  test.each([
    ['hosts', 'w1\n[all:vars]\nuser=ops # ours', /part of the value/],
    ['hosts', 'w1\u00a0ip=192.0.2.1', /U\+00A0/],
    ['hosts', '', /no host/],
    [
      'hosts',
      '[etcd:children]\na\nb\n[a:children]\nc\n[b:children]\nd\n[c]\n1\n[d]\n2',
      /each run/,
    ],
    ['hosts.yml', 'all:\n  hosts:\n    w1:\n    w1:', /also on line 3/],
  ])('%s holding %j is read with a warning', (name, text, cause) => {
    expect(inventoryFrom({ [name]: text }).warnings[0].cause).toMatch(cause);
  });
});

describe('variable files', () => {
  test('deeper groups win, then priority, then the later name', () => {
    const hosts = '[z:children]\nc\n[c]\nw\n[b]\nw\n[a]\nw\n[a:vars]\nansible_group_priority=2';
    expect(groupsOfHost(inventoryFrom({ hosts }), 'w')).toEqual(['all', 'b', 'z', 'a', 'c']);
  });

  test('group_vars/all beats any group in the hosts file, and a host line beats both', () => {
    const inventory = inventoryFrom({
      hosts: '[g]\nw b=line c=line\n[g:vars]\na=group',
      'group_vars/all.yml': 'a: all\nb: all',
      'host_vars/w': 'c: file',
    });
    expect(inventoryListing(inventory).hostvars.w).toEqual({ a: 'all', b: 'line', c: 'file' });
  });

  test('a folder hides the file of the same name, and the warning says so', () => {
    const inventory = inventoryFrom({
      hosts: 'w',
      'group_vars/all.yml': 'hidden: 1',
      'group_vars/all/a.yml': 'a: 2',
      'group_vars/all/a/z.yml': 'a: 1',
      'group_vars/all/notes.md': '* not YAML',
    });
    expect(inventoryListing(inventory).hostvars.w).toEqual({ a: 2 });
    expect(inventory.warnings).toMatchObject([{ file: 'group_vars/all.yml' }]);
  });

  test('an encrypted file, or a broken one that no host loads, makes its variables unknown', () => {
    const { groupVarFiles, warnings } = inventoryFrom({
      hosts: 'w',
      'group_vars/all.yml': '$ANSIBLE_VAULT;1.1;AES256\n61',
      'group_vars/k8s_cluster.yml': 'a: [',
    });
    expect([...groupVarFiles.values()].flat().map((file) => file.encrypted)).toEqual([true, true]);
    expect(warnings).toHaveLength(2);
  });
});

describe('files as people save them', () => {
  const INI = '# 운영 클러스터\n[etcd]\ncp1 ip=192.0.2.1\n';
  const YAML = '# 本番\netcd:\n  hosts:\n    cp1:\n      ip: 192.0.2.1\n';
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const legacyComment = Buffer.from([0x23, 0x96, 0x85, 0x7b, 0x0a]);

  test.each([
    ['INI with CRLF', Buffer.from(INI.replaceAll('\n', '\r\n')), 0],
    ['INI with a BOM', Buffer.from(`\ufeff${INI}`), 1],
    ['INI in UTF-16LE', utf16(INI), 1],
    ['INI with a Shift JIS comment', Buffer.concat([legacyComment, Buffer.from(INI)]), 0],
    ['YAML with a BOM and no final newline', Buffer.from(`\ufeff${YAML.trimEnd()}`), 0],
    ['YAML in UTF-16BE', utf16(YAML).swap16(), 1],
    ['YAML indented with tabs', Buffer.from(YAML.replaceAll('  ', '\t')), 1],
    ['YAML with a tab for four spaces', Buffer.from(YAML.replaceAll('    ', '\t')), 1],
  ])('%s reads like the clean file and keeps its bytes', (_, bytes, warnings) => {
    const file = decodeFile({ path: 'hosts', bytes });
    const inventory = readInventory({ hostsFile: 'hosts', files: [file] });
    expect(inventoryListing(inventory)).toEqual(inventoryListing(inventoryFrom({ hosts: INI })));
    expect(inventory.warnings).toHaveLength(warnings);
    expect(bytes.equals(encodeFile(file))).toBe(true);
  });

  test('the checksum follows bytes and paths, not the order of the files', () => {
    const sum = (...files: [string, string][]) =>
      inventoryChecksum({
        hostsFile: 'a',
        files: files.map(([path, text]) => textFile(path, text)),
      });
    expect(sum(['a', '1'], ['b', '2'])).toBe(sum(['b', '2'], ['a', '1']));
    expect(new Set([sum(['a', '1']), sum(['b', '1']), sum(['a', '\ufeff1'])]).size).toBe(3);
  });
});

describe('limits', () => {
  test('20,000 hosts are well within them', () => {
    expect(inventoryFrom({ hosts: '[a]\nw[1:20000] a=1' }).hosts.size).toBe(20_000);
  });

  test.each([
    ['50,000 hosts', 'w[1:999999999]'],
    ['50,000 hosts', 'w[1:999]-[1:999]'],
    ['400,000 entries', repeat(99, () => 'w[1:40000]')],
    [
      '1,000,000 host variables',
      `w[1:40000] ${repeat(99, (n) => `v${n}=1`).replaceAll('\n', ' ')}`,
    ],
    ['3,000,000 group memberships', `[b]\nw[1:40000]\n${repeat(99, (n) => `[g${n}:children]\nb`)}`],
    ['10,000 groups', repeat(10_000, (n) => `[g${n}]`)],
    ['100 levels', `${repeat(200, (n) => `[g${n}:children]\ng${n + 1}`)}\n[g200]`],
    ['100 levels', `w a=${'['.repeat(9999)}`],
    ['100 levels', `all: ${'['.repeat(9999)}`],
    [
      '2,000,000 values',
      `a0: &a0 [1]\n${repeat(60, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`,
    ],
  ])('going past %s is refused by name', (limit, hosts) => {
    expect(() => inventoryFrom({ hosts })).toThrow(`limit of ${limit}`);
  });
});
