import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { DraftView } from '@/components/changes/draft-view';
import { ReviewPage } from '@/components/changes/review-page';
import { DraftEditor } from '@/components/editor/editor';
import { changeLabel } from '@/lib/contract/changes';
import { getPlan } from '@/lib/server/changes/plans';
import { getChange } from '@/lib/server/changes/queries';
import { loadChange } from '@/lib/server/changes/store';
import { getCluster, listHostNames } from '@/lib/server/clusters/queries';
import { checkDraft, drawn } from '@/lib/server/drafts/planning';
import { authorise, idParam, orNotFound, searchParam, type RouteProps } from '@/lib/server/pages';
import { canAuthor, canDownloadInventory, canView } from '@/lib/server/permissions';

export async function generateMetadata(props: RouteProps<'id'>): Promise<Metadata> {
  await authorise(canView);
  const { number, cluster } = await orNotFound(loadChange(await idParam(props)));
  return { title: `${changeLabel(number)} · ${cluster.name}` };
}

export default async function ChangePage(props: RouteProps<'id'>): Promise<ReactNode> {
  const user = await authorise(canView);
  const change = await orNotFound(getChange(user, await idParam(props)));
  const wanted = await searchParam(props, 'revision');

  if (!wanted && change.status === 'draft') {
    if (!canAuthor(user)) {
      return <DraftView change={change} result={(await checkDraft(change.id)).result} />;
    }
    const hosts = await listHostNames(await getCluster(change.cluster.id));
    return <DraftEditor key={change.id} change={change} hosts={hosts} />;
  }
  if (!wanted && change.revision === 0) return <DraftView change={change} result={null} />;

  const number = wanted ?? String(change.revision);
  const revision = change.revisions.find((each) => String(each.number) === number) ?? notFound();
  const plan = await getPlan(change.id, number);
  return (
    <ReviewPage
      change={change}
      revision={revision}
      drawn={drawn(plan)}
      mayDownload={canDownloadInventory(user)}
    />
  );
}
