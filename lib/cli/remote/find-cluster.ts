import * as z from 'zod';
import { clusterNameSchema, pageOf } from '@/lib/contract/common';
import { InputError, listed } from '@/lib/core/model';
import type { Dashboard } from './dashboard';

const clusterSchema = clusterNameSchema.extend({
  revision: z.number(),
  inventoryPath: z.string(),
  tag: z.string(),
  treatAs: z.string().nullable(),
});
export type RemoteCluster = z.infer<typeof clusterSchema>;

/** All that the token sees. */
export async function listClusters(dashboard: Dashboard): Promise<RemoteCluster[]> {
  const clusters: RemoteCluster[] = [];
  for (let query = ''; ;) {
    const page = await dashboard.ask('GET', `/clusters?limit=200${query}`, pageOf(clusterSchema));
    clusters.push(...page.items);
    if (page.nextCursor === null) return clusters;
    query = `&cursor=${page.nextCursor}`;
  }
}

export function clusterNamed(clusters: readonly RemoteCluster[], nameOrId: string): RemoteCluster {
  const found = clusters.find(({ id, name }) => nameOrId === id || nameOrId === name);
  if (found) return found;
  const seen = listed(clusters.map(({ name }) => name)) || 'none';
  throw new InputError({ cause: `This token sees no cluster "${nameOrId}". It sees ${seen}.` });
}
