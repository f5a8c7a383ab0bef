import { expect, test } from 'vitest';
import { RELEASES } from '@/lib/core/inventory';
import { VARIABLE_RECORD } from '@/lib/core/inventory/releases/variables';
import type { Checkout } from './checkout';
import { readRunTimeNames, readVariables } from './read-variables';
import { formatRecord, recordedVariables, withTag } from './record';
import { verifyRelease } from './report';

const DEFAULTS = 'roles/kubespray_defaults/defaults/main/main.yml';
const HANDLERS = 'roles/etcd/handlers/main.yml';
const VALIDATIONS = 'roles/validate_inventory/tasks/main.yml';
const FILES = {
  'playbooks/cluster.yml': '[]',
  [HANDLERS]: '- name: Restart etcd\n  throttle: "{{ members | length // 2 }}"\n',
  [VALIDATIONS]: "- assert:\n    that: cert_management in ['none', 'script']\n",
  [DEFAULTS]: `bin_dir: /usr/local/bin
newest: "{{ tool_checksums.amd64 | first }}"
logic: "{{ 'a' if b else 'c' }}"
loadbalancer_apiserver_localhost: "{{ balancer is not defined }}"
tool_checksums: { amd64: { 1.2.3: x } }
`,
};

function checkoutOf(changes: Record<string, string> = {}): Checkout {
  const files: Record<string, string> = { ...FILES, ...changes };
  return { paths: Object.keys(files), read: (path) => files[path] };
}

const recording = (tag: string) =>
  withTag(VARIABLE_RECORD, tag, readVariables(checkoutOf()), readRunTimeNames(checkoutOf()));
const record = recording('v2.30.0');

/** The small checkout lacks most files, so only what a change adds to the report counts. */
function newComplaints(file: keyof typeof FILES, from: string, to: string): string[] {
  const before = verifyRelease(checkoutOf(), 'v2.30.0', record).lines;
  const { lines } = verifyRelease(
    checkoutOf({ [file]: FILES[file].replace(from, to) }),
    'v2.30.0',
    record,
  );
  return lines.slice(0, -1).filter((line) => !before.includes(line));
}

test.each([
  [HANDLERS, 'throttle', 'tags', 'behaviour.throttlesEtcdRestarts: recorded true, found false'],
  [
    HANDLERS,
    FILES[HANDLERS],
    '',
    'behaviour.throttlesEtcdRestarts: recorded true, found not recognised',
  ],
  [
    VALIDATIONS,
    "'none', ",
    '',
    'validation choice of cert_management (script, none): recorded present, found absent',
  ],
  [
    DEFAULTS,
    '/usr/local/bin',
    '/opt/bin',
    'role-defaults bin_dir: recorded {"is":"/usr/local/bin"}, found {"is":"/opt/bin"}',
  ],
  [
    DEFAULTS,
    '1.2.3',
    '1.2.4',
    'role-defaults newest: recorded {"is":"1.2.3"}, found {"is":"1.2.4"}',
  ],
  [DEFAULTS, 'balancer is', 'other is', 'role-defaults loadbalancer_apiserver_localhost: recorded'],
  [DEFAULTS, 'bin_dir', '\nbin_dir', 'Variables that only moved to another line: 5.'],
] as const)('a change in %s from %j to %j is reported', (file, from, to, complaint) => {
  expect(newComplaints(file, from, to)).toEqual([expect.stringContaining(complaint)]);
});

test('a checkout that differs fails, and another folder is refused', () => {
  expect(verifyRelease(checkoutOf(), 'v2.30.0', VARIABLE_RECORD).holds).toBe(false);
  expect(() => verifyRelease({ paths: [], read: () => undefined }, 'v2.30.0', record)).toThrow(
    'not a Kubespray checkout',
  );
});

test("Kubespray's own logic is recorded by name alone", () => {
  expect(recordedVariables(record, 'v2.30.0', 'role-defaults').get('logic')).toEqual({
    file: DEFAULTS,
    line: 3,
    fact: {},
  });
});

test.each(['v2.30.0', 'v9.0.0'])('recording %s leaves every other tag as it was', (tag) => {
  const written = JSON.parse(formatRecord(recording(tag)));
  for (const other of VARIABLE_RECORD.tags.filter((each) => each !== tag)) {
    expect([...recordedVariables(written, other, 'role-defaults')]).toEqual([
      ...recordedVariables(VARIABLE_RECORD, other, 'role-defaults'),
    ]);
  }
});

test('every release has its variables recorded', () => {
  expect(VARIABLE_RECORD.tags.toSorted()).toEqual(RELEASES.map(({ tag }) => tag).toSorted());
});
