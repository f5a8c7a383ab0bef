import { expect, test } from 'vitest';
import { connection, findingsOf, planFor, replace } from '@/test/plans';

const found = (operation, w1) =>
  findingsOf(planFor([operation], { hostVars: { w1 } }), 'replacement-variables');

test('a setting on the old host alone is pointed out, at its line', () => {
  expect(found(replace('w1', 'w4'), { kubelet_max_pods: 200 })).toMatchObject([
    {
      severity: 'acknowledge',
      message: expect.stringContaining('kubelet_max_pods'),
      at: { file: 'hosts.ini', line: 5 },
    },
  ]);
});

test('a login setting is only a note', () => {
  expect(found(replace('w1', 'w4'), { ansible_user: 'core' })).toMatchObject([
    { severity: 'note' },
  ]);
});

test('nothing is lost by a rebuild, or where the replacement sets it too', () => {
  const vars = { ...connection('w4'), kubelet_max_pods: 110 };
  expect(found(replace('w1', 'w1'), { kubelet_max_pods: 200 })).toEqual([]);
  expect(found(replace('w1', 'w4', { vars }), { kubelet_max_pods: 200 })).toEqual([]);
});
