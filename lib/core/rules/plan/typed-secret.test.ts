import { expect, test } from 'vitest';
import { finding, foundIn } from '@/test/own-steps';
import { planFor } from '@/test/plans';

const cluster = { vars: { db_password: '{{ word }}', word: 'Zq7hunter2' } };

test('a secret in a command needs acknowledging, and the command stays as typed', () => {
  const run = 'TOKEN=abc rm -rf /var/lib/etcd';
  const steps = [{ run, on: 'cp1' }];
  expect(foundIn('typed-secret', steps)).toMatchObject([finding('acknowledge', 'a token')]);
  expect(planFor({ steps }).steps).toContainEqual(expect.objectContaining({ command: run }));
});

test("one of the inventory's secrets is known by its value, and no finding repeats it", () => {
  const steps = [{ run: 'Zq7hunter2 --login Zq7hunter2' }];
  expect(foundIn('typed-secret', steps, cluster)).toMatchObject([
    finding('acknowledge', 'a secret of the inventory'),
  ]);
  expect(JSON.stringify(planFor({ steps }, cluster).findings)).not.toContain('hunter2');
});

test('a variable or a file in its place draws no finding', () => {
  const steps = [
    { run: 'curl -H "Authorization: Bearer $TOKEN" https://example.com' },
    { manual: 'First pass: drain w1, with --private-key=$HOME/.ssh/id_rsa' },
  ];
  expect(foundIn('typed-secret', steps, cluster)).toEqual([]);
});
