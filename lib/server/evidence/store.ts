import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { observationSchema, type Observation } from '@/lib/core/model';
import type { Transaction } from '../db/client';
import { seal, unseal } from '../encryption';
import { sharedRecent } from '../recent';

/** Within a format, fields may only be added, and only as optional. */
const storedSchema = z.object({ format: z.literal(1), observation: observationSchema });

export interface StoredObservation {
  id: string;
  observation: Observation;
}

/** Weighed in items: room for the pods of two of the largest clusters. */
const recent = sharedRecent<Observation>('observations', 350_000);

function remember({ id, observation }: StoredObservation): void {
  recent.set(id, observation, 1 + ('items' in observation ? observation.items.length : 0));
}

/** In the order in which they were added. Only those not in memory are fetched and decrypted. */
export async function loadObservations(
  tx: Transaction,
  clusterId: string,
): Promise<StoredObservation[]> {
  const rows = await tx.observation.findMany({
    where: { clusterId },
    orderBy: [{ evidence: { number: 'asc' } }, { position: 'asc' }],
    select: { id: true },
  });
  const known = new Map(rows.map(({ id }) => [id, recent.get(id)]));
  const missing = [...known.keys()].filter((id) => !known.get(id));
  if (missing.length > 0) {
    const fetched = await tx.observation.findMany({ where: { id: { in: missing } } });
    // Newer evidence has replaced some of them meanwhile.
    if (fetched.length < missing.length) return loadObservations(tx, clusterId);
    for (const { id, content } of fetched) {
      const { observation } = unseal(content, storedSchema);
      known.set(id, observation);
      remember({ id, observation });
    }
  }
  return [...known].map(([id, observation]) => ({ id, observation: observation! }));
}

export function withId(observation: Observation): StoredObservation {
  return { id: randomUUID(), observation };
}

export async function storeObservations(
  tx: Transaction,
  evidence: { id: string; clusterId: string },
  all: StoredObservation[],
): Promise<void> {
  await tx.observation.createMany({
    data: all.map(({ id, observation }, position) => ({
      id,
      evidenceId: evidence.id,
      position,
      clusterId: evidence.clusterId,
      kind: observation.kind,
      at: new Date(observation.at),
      content: seal({ format: 1, observation } satisfies z.input<typeof storedSchema>),
    })),
  });
  all.forEach(remember);
}

export async function deleteObservations(tx: Transaction, all: StoredObservation[]): Promise<void> {
  if (all.length === 0) return;
  await tx.observation.deleteMany({ where: { id: { in: all.map(({ id }) => id) } } });
  for (const { id } of all) recent.delete(id);
}
