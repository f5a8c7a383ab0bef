import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import type { WindowReport } from '@/lib/contract/calendar';
import type { ChangeDetail, DrawnPlan, RevisionSummary } from '@/lib/contract/changes';
import type { Page } from '@/lib/contract/common';
import type { Comment, RevisionComparison } from '@/lib/contract/review';
import type { Brief } from '@/lib/core/model';
import { BundlePanel } from '../bundles/bundle-panel';
import { WindowCard } from '../calendar/window-card';
import { StrandedEdits } from '../editor/save-state';
import { KeepFresh } from '../evidence/age';
import { DrainForecastCard } from '../evidence/drain-forecast';
import { Outline } from '../plan/outline';
import { PlanPictures } from '../plan/plan-pictures';
import { StepList } from '../plan/step-list';
import { BreakGlassNotice } from '../review/break-glass';
import { ReviewBrief } from '../review/brief';
import { Conversation, StepComments } from '../review/comments';
import { BeforeAndAfter, Diffs, diffAnchor } from '../review/diffs';
import { MarkRead } from '../review/mark-read';
import { SinceRevision } from '../review/since-revision';
import { RunPanel } from '../run/run-panel';
import { Columns } from '../ui/layout';
import { ChangeActions } from './actions';
import { ChangeHeader } from './header';
import { RevisionHistory } from './history';
import { Particulars } from './particulars';
import { ReviewCard } from './review-card';
import { RunbookLinks, revisionUrl } from './runbook-links';
import { Standing, isSuperseded } from './standing';
import { StateNotice } from './state-notice';

interface ReviewPageProps {
  change: ChangeDetail;
  revision: RevisionSummary;
  drawn: DrawnPlan;
  brief: Brief;
  window: WindowReport;
  comparison: RevisionComparison;
  comments: Page<Comment>;
  may: { download: boolean; comment: boolean; run: boolean };
}

export function ReviewPage(props: ReviewPageProps): ReactNode {
  const { change, revision, drawn, brief, window, comparison, comments, may } = props;
  const { plan } = drawn;
  const url = revisionUrl(change.id, revision.number);
  const target = may.comment ? { changeId: change.id, revision: revision.number } : null;
  // What blocks a plan is the first thing to read; otherwise the decision comes after the facts.
  const blocked = plan.verdict === 'blocked';
  const review = (
    <ReviewCard key={revision.number} change={change} revision={revision} plan={plan} />
  );
  const superseded = isSuperseded(change, revision);
  const closed = ['done', 'abandoned', 'cancelled'].includes(change.status);
  const inReview = change.status === 'in-review';
  const status = superseded ? 'superseded' : change.stale.length > 0 ? 'stale' : change.status;
  const vouched = ['in-review', 'approved'].includes(status) && !change.evidenceTooOld;
  return (
    <>
      <ChangeHeader
        change={change}
        title={plan.title}
        status={status}
        revision={revision.number}
        actions={<RunbookLinks url={url} />}
      />
      <MarkRead changeId={change.id} revision={revision.number} />
      {!closed && <KeepFresh />}
      <StrandedEdits change={change} />
      <Columns
        side={
          <>
            <WindowCard
              report={window}
              quiet={superseded || closed}
              calendarUrl={superseded ? undefined : apiUrl(`/changes/${change.id}/calendar.ics`)}
            />
            {may.run && ['approved', 'running'].includes(status) && (
              <BundlePanel changeId={change.id} />
            )}
            <Particulars change={change} revision={revision} plan={plan} />
          </>
        }
      >
        <Standing change={change} revision={revision} plan={plan} />
        {!superseded && <BreakGlassNotice change={change} />}
        {blocked && review}
        {!superseded && !inReview && <RunPanel change={change} />}
        {!closed && <StateNotice state={plan.state} />}
        <ReviewBrief plan={plan} brief={brief} vouched={vouched} />
        {!superseded && <ChangeActions key={change.status} change={change} digest={plan.digest} />}
        {/* Only break-glass starts it now, so this comes after the brief. */}
        {!superseded && inReview && change.unmet.breakGlass.length === 0 && (
          <RunPanel change={change} />
        )}
        <SinceRevision comparison={comparison} />
      </Columns>
      <Columns
        pinned
        side={
          <>
            <div className="max-lg:hidden">
              <Outline plan={plan} />
            </div>
            <RevisionHistory change={change} />
          </>
        }
      >
        <BeforeAndAfter plan={plan} />
        <PlanPictures {...drawn} />
        <DrainForecastCard plan={plan} />
        <Diffs plan={plan} />
        <StepList
          plan={plan}
          inventoryUrl={may.download ? `${url}/inventory` : undefined}
          diffAnchor={diffAnchor}
          below={({ id, title }) => (
            <StepComments
              target={target && { ...target, step: id }}
              comments={comments.items.filter(
                ({ step }) => step?.id === id && step.title === title,
              )}
            />
          )}
        />
        {!blocked && review}
        <Conversation comments={comments} target={target} />
      </Columns>
    </>
  );
}
