import { expect, it, onTestFinished, vi } from 'vitest';
import { withDatabase } from '@/test/server/database';
import { db } from '../db/client';
import { DEMO_CHANGES } from './changes';
import { seedDemo } from './seed';

withDatabase();

it('seeds every change, and evidence that each cluster admits', async () => {
  vi.stubEnv('QUORATE_DEMO', '1');
  onTestFinished(() => void vi.stubEnv('QUORATE_DEMO', undefined));
  await seedDemo();
  expect(await db().change.count()).toBe(DEMO_CHANGES.length);
  const statuses = await db().clusterStatus.findMany({ where: { seenAt: { not: null } } });
  const states = statuses.map(({ etcdState }) => etcdState).toSorted();
  expect(states).toEqual(['at-risk', 'healthy', 'healthy', 'healthy']);
});
