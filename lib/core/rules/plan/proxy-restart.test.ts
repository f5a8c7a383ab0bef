import { expect, test } from 'vitest';
import { add, findingsOf, planFor } from '@/test/plans';

const PROXY = { https_proxy: 'http://proxy.example.com:3128' };
const severities = (operations, vars) =>
  findingsOf(planFor(operations, { vars }), 'proxy-restart').map(({ severity }) => severity);

test('a full run with a changed no_proxy restarts the runtime', () => {
  expect(severities([add('cp4', ['control-plane'])], PROXY)).toEqual(['acknowledge']);
});

test('a limited run only puts the restart off', () => {
  expect(severities([add('w4')], PROXY)).toEqual(['note']);
});

test.each([{ no_proxy: '192.0.2.0/24' }, { no_proxy_exclude_workers: true }])(
  '%j keeps it from changing',
  (vars) => {
    expect(severities([add('w4')], { ...PROXY, ...vars })).toEqual([]);
  },
);
