import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { aliasLevels, hostsFileOf, REPEATING_TEMPLATES } from '@/test/large-inputs';
import { readEvidence } from '../evidence';
import {
  findInventories,
  findRelease,
  inventoryListing,
  listVariables,
  parseYaml,
  readInventory,
  runView,
  selectInventory,
  textFile,
  unpackArchive,
} from '../inventory';
import { valueToJson } from '../model';
import { parseScript } from '../shell';
import { checkProcedure, parseChange } from '.';

const release = findRelease('v2.30.0');

function inventoryOf(hosts: string, others: Record<string, string> = {}) {
  const files = Object.entries({ hosts, ...others }).map(([path, text]) => textFile(path, text));
  return readInventory({ hostsFile: 'hosts', files });
}

const withVariables = (text: string) =>
  inventoryOf(hostsFileOf(5_000), { 'group_vars/all.yml': text });

describe('a change', () => {
  const adding = (hosts: string[], yaml: string) => () => {
    const vars = valueToJson(parseYaml(yaml, 'vars'));
    const operations = hosts.map((host) => ({ add: { host, roles: ['worker'], vars } }));
    return parseChange({ title: 'Add', operations });
  };

  test('counts aliases, and multiplies them by its ranges', () => {
    expect(adding(['n[1:200]'], aliasLevels(6))).toThrow('limit of 2,000 values');
    expect(adding(['n[1:2000]'], aliasLevels(3))).toThrow('limit of 250,000 values');
    expect(adding(['n[1:200]'], aliasLevels(3))).not.toThrow();
  });

  test('counts the hosts of all its operations together', () => {
    expect(adding(['a[1:49000]', 'b[1:49000]'], 'a: 1')).toThrow('limit of 50,000 hosts');
  });

  test.each([
    [Array(199).fill({ hosts: hostsFileOf(49_000) }), '500,000 lines'],
    [Array(2_001).fill({ run: 'ls' }), '2,000 steps'],
    [Array(3).fill({ run: 'ls\n'.repeat(99_000) }), '500,000 characters'],
  ])('counts its own steps together: %#', (steps, limit) => {
    expect(() => parseChange({ title: 'Steps', steps })).toThrow(`limit of ${limit}`);
  });
});

describe('a procedure', () => {
  const request = {
    inventory: inventoryOf(hostsFileOf(2)),
    tag: 'v2.30.0',
    inventoryPath: 'hosts',
  };

  test.each([
    [[{ shell: 'ls' }, ...Array(199).fill({ hosts: hostsFileOf(49_000) })], '500,000 lines'],
    [[{ shell: `echo "a\n${'b\n'.repeat(99_000)}` }], '50,000 pasted lines'],
    [[{ shell: 'ls\n'.repeat(2_001) }], '2,000 steps'],
  ])('is refused by name: %#', (parts, limit) => {
    expect(() => checkProcedure({ ...request, parts })).toThrow(`limit of ${limit}`);
  });

  test('repeats only so much through loops and variables', () => {
    const long = 'a'.repeat(100_000);
    for (const script of [
      `for i in ${'1 '.repeat(20)}; do echo ${long}; done`,
      `a=${long}; echo ${'$a '.repeat(20)}`,
    ]) {
      expect(() => parseScript(script)).toThrow('more than 1000000 characters');
    }
  });
});

test('a command in evidence that never ends is refused', () => {
  const content = `$ kubectl get nodes \\\n${'a \\\n'.repeat(99_000)}`;
  expect(() => readEvidence({ content, at: '2027-01-01T00:00:00Z' })).toThrow('limit of 20,000');
});

describe('an inventory', () => {
  test('in a zip has its list items counted before they are parsed', () => {
    const files = {
      hosts: Buffer.from(hostsFileOf(2)),
      'group_vars/all.yml': Buffer.from(`a: [${'1,'.repeat(22_000_000)}]`),
    };
    const unpacked = unpackArchive({ path: 'small.zip', bytes: zipSync(files, { level: 1 }) });
    expect(() => readInventory(selectInventory(unpacked, 'hosts'))).toThrow(
      'group_vars/all.yml: this goes past the limit of 3,000,000 lines and list items',
    );
  });

  test('has nested lists and INI lines counted too', () => {
    expect(() => withVariables(`a:\n${`${'- '.repeat(90)}1\n`.repeat(40_000)}`)).toThrow(
      'limit of 3,000,000 lines and list items',
    );
    expect(() => inventoryOf(`w1 ${'a=1 '.repeat(300_000)}`)).toThrow('characters on one line');
  });

  test('has the aliases of all its files counted together, and those of its ranges', () => {
    const files = { 'host_vars/cp1.yml': aliasLevels(6), 'host_vars/cp2.yml': aliasLevels(6) };
    const limit = 'limit of 2,000,000 values repeated';
    expect(() => inventoryOf(hostsFileOf(2), files)).toThrow(limit);
    expect(() => inventoryOf(`n[1:5000] a=[${'1,'.repeat(1_000)}]`)).toThrow(limit);
  });

  test('is not listed with a million values for each host', () => {
    expect(() => inventoryListing(withVariables(aliasLevels(6)))).toThrow('limit of 20,000,000');
  });

  test('among many is left unread once the upload has used the limits', () => {
    const bytes = Buffer.from(`[kube_node]\n${'n[1:1000]\n'.repeat(150)}`);
    const files = Array.from({ length: 199 }, (_, index) => ({ path: `${index}/hosts`, bytes }));
    const { candidates } = findInventories(files);
    expect([candidates.length, candidates.filter(({ hostCount }) => hostCount).length]).toEqual([
      199, 2,
    ]);
  });
});

describe('templates', () => {
  test('of 5,000 hosts share one budget, which leaves ordinary variables alone', () => {
    const inventory = withVariables(`${REPEATING_TEMPLATES}ip: "{{ v4 | upper }}"\n`);
    const view = runView(inventory, release);
    const addresses = [...inventory.hosts.keys()].map((host) => view.resolve(host, 'ip'));
    expect(addresses.filter(({ state }) => state === 'known').length).toBeLessThan(50);
    expect(addresses.at(-1)).toMatchObject({ reason: expect.stringContaining('limit of 5000000') });
    expect(view.resolve('worker5000', 'v1')).toMatchObject({ value: 'worker5000'.repeat(9) });
  });

  test('of 3,000 variables do too', () => {
    const holders = Array.from({ length: 3_000 }, (_, index) => `x${index}: "{{ v4 }}"\n`);
    const inventory = withVariables(REPEATING_TEMPLATES + holders.join(''));
    const variables = listVariables(inventory, release, 'worker1000');
    expect(JSON.stringify(variables).length).toBeLessThan(7_000_000);
    expect(variables.at(-1).reason).toContain('limit of 5000000 characters');
  });
});
