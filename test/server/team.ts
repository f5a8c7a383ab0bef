import { beforeAll } from 'vitest';
import { dispatch } from '@/lib/server/api/dispatch';
import { Client, accountOf } from './client';
import { withDatabase } from './database';
import { approvalOf, newCluster, newDraft, submit } from './scenario';

export const stranger = () => new Client('http://127.0.0.1:3000', dispatch);

/** A fresh database with someone signed in for each role. */
export function withTeam() {
  const team = {
    admin: stranger(),
    reviewer: stranger(),
    author: stranger(),
    viewer: stranger(),

    async submitted(draft = {}, cluster?) {
      cluster ??= await newCluster(team.author);
      const change = await newDraft(team.author, cluster, draft);
      return { cluster, change, plan: await submit(team.author, change) };
    },

    async approved(draft = {}, cluster?) {
      const result = await team.submitted(draft, cluster);
      await team.reviewer.ok('POST', `${result.change}/decisions`, approvalOf(result.plan));
      return result;
    },
  };
  withDatabase();
  beforeAll(async () => {
    await team.admin.ok('POST', '/setup', accountOf('admin'));
    for (const role of ['reviewer', 'author', 'viewer'])
      team[role] = await team.admin.addUser(role);
  });
  return team;
}
