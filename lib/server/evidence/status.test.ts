import { expect, test } from 'vitest';
import { checkWith, health, memberList, typed } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';
import { standingOf } from './status';

const events = health(CONTROL_PLANES, { events: true });
const failed = typed(
  'etcdctl --endpoints=https://127.0.0.1:2383 endpoint health --cluster',
  'Error: context deadline exceeded',
);

test.each([
  ['has not been seen', [], 'healthy'],
  ['is healthy', [events], 'healthy'],
  ['has a dead member', [health(CONTROL_PLANES, { events: true, down: ['cp2'] })], 'degraded'],
  ['no longer answers', [events, failed], 'unknown'],
])('the state of a cluster whose events etcd %s', (_, outputs, state) => {
  const cluster = { vars: { etcd_events_cluster_enabled: true } };
  const report = checkWith([memberList(), health(), ...outputs], cluster);
  expect([report.etcd.state, standingOf(report).etcdState]).toEqual(['healthy', state]);
});
