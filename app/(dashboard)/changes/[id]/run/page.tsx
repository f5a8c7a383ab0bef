import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { RunScreen } from '@/components/run/run-screen';
import { changeLabel } from '@/lib/contract/changes';
import { getPlan } from '@/lib/server/changes/plans';
import { loadChange } from '@/lib/server/changes/store';
import { drawn } from '@/lib/server/drafts/planning';
import { authoriseChange, idParam, orNotFound, type RouteProps } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';
import { getRunPage } from '@/lib/server/runs/view';

export async function generateMetadata(props: RouteProps<'id'>): Promise<Metadata> {
  const id = await idParam(props);
  await authoriseChange(canView, id);
  const { number, cluster } = await orNotFound(loadChange(id));
  return { title: `Run of ${changeLabel(number)} · ${cluster.name}` };
}

export default async function RunPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const id = await idParam(props);
  const user = await authoriseChange(canView, id);
  const { number, title, cluster, revision } = await orNotFound(loadChange(id));
  const change = { id, number, title, cluster: { id: cluster.id, name: cluster.name } };
  const plan = revision > 0 ? await getPlan(id, String(revision)) : null;
  return (
    <RunScreen
      change={change}
      userId={user.id}
      initial={await getRunPage(user, id)}
      drawn={plan && drawn(plan)}
    />
  );
}
