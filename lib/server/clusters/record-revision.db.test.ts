import { expect, test } from 'vitest';
import { pastedInventory, readInventory } from '@/lib/core/inventory';
import { hostsFileOf } from '@/test/large-inputs';
import { newCluster } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { db } from '../db/client';
import { loadCluster } from './inventories';
import { recordRevision } from './record-revision';

const team = withTeam();

test('an import into a young database reads each host a few times, not every host for each', async () => {
  const { id } = await newCluster(team.author);
  const user = await db().user.findFirstOrThrow();
  await db().$executeRaw`ANALYZE`;

  const rowsRead = await db().$transaction(async (tx) => {
    // The small import leaves its plans on the connection.
    for (const workers of [10, 2_000]) {
      const inventory = readInventory(pastedInventory(hostsFileOf(workers)));
      await recordRevision(tx, user, await loadCluster(id, tx), inventory);
    }
    const [{ rows }] = await tx.$queryRaw<{ rows: number }[]>`
      SELECT sum(seq_tup_read + idx_tup_fetch)::int AS rows FROM pg_stat_xact_user_tables`;
    return rows;
  });
  expect(rowsRead).toBeGreaterThan(2_000);
  expect(rowsRead).toBeLessThan(2_000 * 20);
});
