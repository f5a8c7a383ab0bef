import { expect, test } from 'vitest';
import { readHostList } from './host-list';

const CSV = 'host,ansible_host,ip\ng1,192.0.2.1,192.0.2.1\ng2,192.0.2.2,192.0.2.2\n';
const HOSTS = [1, 2].map((n) => ({
  host: `g${n}`,
  vars: { ansible_host: `192.0.2.${n}`, ip: `192.0.2.${n}` },
}));

test.each([
  ['commas', CSV],
  ['semicolons and a sep line', `sep=;\r\n${CSV.replaceAll(',', ';')}`],
  [
    'spreadsheet cells with an empty first column',
    CSV.replaceAll(',', '\t').replace(/^(?=.)/gm, '\t'),
  ],
  ['aligned spaces', CSV.replaceAll(',', '   ')],
  ['a Markdown table', CSV.replaceAll(',', ' | ').replace('\n', '\n---|---|---\n')],
  ['other header spellings', CSV.replace(/.*/, '\ufeffHost Name,Ansible Host,IP Address')],
  ['a title and blank rows', `New hosts, March\n,,\n${CSV.replaceAll('\n', '\n\n')}`],
  ['a repeated header', CSV.replace('g2', 'host,ansible_host,ip\ng2')],
  ['no header', '192.0.2.1 g1\n192.0.2.2 g2'],
  ['a range', 'host,ansible_host,ip\ng[1:2],192.0.2.1,192.0.2.1'],
])('a list with %s gives the same hosts', (_, text) => {
  expect(readHostList(text)).toEqual({ hosts: HOSTS, warnings: [] });
});

test('other columns become variables', () => {
  const text = 'Name;Port;Labels;Taints;Rack No\ng1;22;"a=b; c=";gpu=1:NoSchedule;07';
  expect(readHostList(text).hosts[0].vars).toEqual({
    ansible_port: 22,
    node_labels: { a: 'b', c: '' },
    node_taints: ['gpu=1:NoSchedule'],
    rack_no: '07',
  });
});

test.each(['groups', 'Group', 'Ansible groups'])('a column %s sets groups', (header) => {
  expect(readHostList(`host;${header}\ng[1:2];gpu, rack4\ng3;`).hosts).toEqual([
    { host: 'g1', vars: {}, groups: ['gpu', 'rack4'] },
    { host: 'g2', vars: {}, groups: ['gpu', 'rack4'] },
    { host: 'g3', vars: {} },
  ]);
});

test('a role column warns that it sets no role', () => {
  expect(readHostList('host,Role\ng1,etcd').warnings[0].cause).toMatch(/only becomes a variable/);
});

test('a list with ip but no ansible_host warns that Ansible will connect by name', () => {
  expect(readHostList('host,ip\ng1,192.0.2.1').warnings[0].cause).toMatch(/by name/);
});

test.each([
  [`${CSV}g1,192.0.2.3,192.0.2.3`, ':4: g1 is also on line 2'],
  [`${CSV}g3,192.0.2.3,192.000.002.003`, ':4: ip is "192.000.002.003", which is not an IP address'],
  [`${CSV}g 3,192.0.2.3,192.0.2.3`, ':4: "g 3" cannot be a host name'],
  [`${CSV}g3,192.0.2.3,192.0.2.3,x`, ':4: column 4 has a value but no header'],
  [`${CSV}Total,,`, ':4: this row has no address'],
  [`${CSV}"g3,192.0.2.3`, ':4: a quote is not closed'],
  ['g1,192.0.2.1,198.51.100.1', ':1: cannot tell which column is which'],
  ['host,ip\n', 'there is no host'],
  ['PK\x03\x04\0', 'save the sheet as CSV'],
])('%j is refused with its cause', (text, message) => {
  expect(() => readHostList(text)).toThrow(message);
});
