import * as z from 'zod';
import { clusterNameSchema, pageOf } from '@/lib/contract/common';
import { InputError, listed } from '@/lib/core/model';
import type { Dashboard } from './dashboard';

const clusterSchema = clusterNameSchema.extend({ revision: z.number() });
export type RemoteCluster = z.infer<typeof clusterSchema>;

export async function findCluster(dashboard: Dashboard, nameOrId: string): Promise<RemoteCluster> {
  const names: string[] = [];
  for (let query = ''; ;) {
    const page = await dashboard.ask('GET', `/clusters?limit=200${query}`, pageOf(clusterSchema));
    const found = page.items.find(({ id, name }) => nameOrId === id || nameOrId === name);
    if (found) return found;
    names.push(...page.items.map(({ name }) => name));
    if (page.nextCursor === null) break;
    query = `&cursor=${page.nextCursor}`;
  }
  const seen = listed(names) || 'none';
  throw new InputError({ cause: `This token sees no cluster "${nameOrId}". It sees ${seen}.` });
}
