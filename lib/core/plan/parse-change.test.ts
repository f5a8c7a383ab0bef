import { expect, test } from 'vitest';
import { parseChange } from './parse-change';

function problemsOf(change) {
  try {
    parseChange(change);
  } catch (error) {
    return error.problems;
  }
  return [];
}

const window = { start: '2030-01-01T02:00:00Z', end: '2030-01-01T04:00:00Z', timeZone: 'UTC' };
const valid = { title: 'A change', operations: [{ remove: { host: 'w1' } }] };
const withOperation = (operation) => ({ ...valid, operations: [operation] });

test.each([
  [null, 'the change: it is missing'],
  [{ ...valid, title: undefined }, 'title: it is missing'],
  [{ title: 'x' }, 'no operations and no steps'],
  [{ ...valid, operation: [] }, 'operation is not a field here'],
  [
    withOperation({ delete: { host: 'w1' } }),
    'operations[0]: it must hold one of add, remove, replace',
  ],
  [
    withOperation({ add: { host: 'w4', roles: ['master'] } }),
    '"master" is not one of control-plane, etcd, worker, calico-rr',
  ],
  [
    withOperation({ add: { host: 'w4', roles: 'worker' } }),
    'operations[0].add.roles: it must be a list',
  ],
  [
    withOperation({ add: { host: 'w4', roles: ['worker'], vars: { 'a b': 1 } } }),
    'a variable name takes letters',
  ],
  [withOperation({ replace: { host: 'w1' } }), 'operations[0].replace.with: it is missing'],
  [withOperation({ remove: { host: 7 } }), 'it must be text'],
  [{ title: 'x', steps: [{ run: '' }] }, 'steps[0].run: a command is needed'],
  [{ ...valid, window: { ...window, timeZone: 'Mars/Olympus' } }, 'is not a time zone'],
  [{ ...valid, window: { ...window, end: window.start } }, 'it ends before it starts'],
])('%j is refused with its cause', (change, cause) => {
  expect(problemsOf(change)).toEqual([
    expect.objectContaining({ cause: expect.stringContaining(cause) }),
  ]);
});

test.each([
  'w4; reboot',
  '--limit=all',
  'w4,all',
  'w*',
  '$(id)',
  '{{ x }}',
  'w4\n[etcd]',
  '@hosts',
  'w4 ip=1',
])('the host name %j can never reach a command', (host) => {
  for (const operation of [{ remove: { host } }, { add: { host, roles: ['worker'] } }]) {
    expect(problemsOf(withOperation(operation))[0].cause).toContain('cannot be a host name');
  }
});
