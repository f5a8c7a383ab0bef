import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { DraftView } from '@/components/changes/draft-view';
import { ReviewPage } from '@/components/changes/review-page';
import { DraftEditor } from '@/components/editor/editor';
import { Conversation } from '@/components/review/comments';
import type { User } from '@/lib/contract/accounts';
import { changeLabel, type ChangeDetail, type RevisionSummary } from '@/lib/contract/changes';
import { windowReport } from '@/lib/server/calendar/window-report';
import { briefOf, getPlan } from '@/lib/server/changes/plans';
import { getChange } from '@/lib/server/changes/queries';
import { getCluster, listHostNames } from '@/lib/server/clusters/queries';
import { listGroupNames } from '@/lib/server/drafts/groups';
import { checkDraft, drawn } from '@/lib/server/drafts/planning';
import {
  authoriseChange,
  changeHeading,
  idParam,
  orNotFound,
  pageQuery,
  searchParam,
  type RouteProps,
} from '@/lib/server/pages';
import {
  canAuthor,
  canComment,
  canDownloadInventory,
  canRun,
  canView,
} from '@/lib/server/permissions';
import { listComments } from '@/lib/server/review/comments';
import { compareRevisions } from '@/lib/server/review/comparison';
import { standingForPlan } from '@/lib/server/review/standing-acknowledgements';

export async function generateMetadata(props: RouteProps<'id'>): Promise<Metadata> {
  const id = await idParam(props);
  await authoriseChange(canView, id);
  const { number, cluster } = await changeHeading(id);
  return { title: `${changeLabel(number)} · ${cluster.name}` };
}

async function draftOf(user: User, change: ChangeDetail): Promise<ReactNode> {
  if (!canAuthor(user, change.cluster.id)) {
    return <DraftView change={change} result={(await checkDraft(change.id)).result} />;
  }
  const cluster = await getCluster(change.cluster.id);
  const [hosts, groups] = await Promise.all([listHostNames(cluster), listGroupNames(cluster)]);
  return <DraftEditor key={change.id} change={change} hosts={hosts} groups={groups} />;
}

const revisionNamed = ({ revisions }: ChangeDetail, name: string): RevisionSummary =>
  revisions.find(({ number }) => String(number) === name) ?? notFound();

export default async function ChangePage(props: RouteProps<'id'>): Promise<ReactNode> {
  const id = await idParam(props);
  const user = await authoriseChange(canView, id);
  const page = await pageQuery(props);
  const [change, comments] = await Promise.all([
    orNotFound(getChange(user, id)),
    orNotFound(listComments(id, { ...page, limit: 200 })),
  ]);
  const clusterId = change.cluster.id;
  const wanted = await searchParam(props, 'revision');
  const may = {
    download: canDownloadInventory(user, clusterId),
    comment: canComment(user, clusterId),
    run: canRun(user, clusterId),
  };

  if (!wanted && change.status === 'draft') {
    const mayReply = may.comment && comments.items.length > 0;
    const target = mayReply ? { changeId: id, revision: change.revision } : null;
    return (
      <>
        {await draftOf(user, change)}
        <Conversation comments={comments} target={target} />
      </>
    );
  }
  if (!wanted && change.revision === 0) return <DraftView change={change} result={null} />;

  const number = wanted ?? String(change.revision);
  const revision = revisionNamed(change, number);
  const since = await searchParam(props, 'since');
  const earlier = since ? revisionNamed(change, since).number : undefined;
  const plan = await getPlan(id, number);
  // Once it is approved, the approval itself records each reason.
  const awaitsReview = change.status === 'in-review' && revision.number === change.revision;
  const [window, comparison, standing] = await Promise.all([
    windowReport({ id, clusterId }, plan, user),
    compareRevisions(user, id, number, earlier),
    awaitsReview ? standingForPlan({ id, clusterId }, revision.number, plan) : [],
  ]);
  return (
    <ReviewPage
      change={change}
      revision={revision}
      drawn={drawn(plan)}
      brief={briefOf(plan)}
      window={window}
      comparison={comparison}
      comments={comments}
      standing={standing}
      may={may}
    />
  );
}
