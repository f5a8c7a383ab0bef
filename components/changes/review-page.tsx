import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import type { WindowReport } from '@/lib/contract/calendar';
import type { ChangeDetail, DrawnPlan, RevisionSummary } from '@/lib/contract/changes';
import type { Page } from '@/lib/contract/common';
import type { Comment, RevisionComparison } from '@/lib/contract/review';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import type { Brief } from '@/lib/core/model';
import { BundlePanel } from '../bundles/bundle-panel';
import { WindowCard } from '../calendar/window-card';
import { StrandedEdits } from '../editor/save-state';
import { KeepFresh } from '../evidence/age';
import { DrainForecastCard } from '../evidence/drain-forecast';
import { PlanPictures } from '../plan/plan-pictures';
import { RulesChecked } from '../plan/rules-checked';
import { BreakGlassNotice } from '../review/break-glass';
import { Assumptions, ReviewBrief } from '../review/brief';
import { Conversation } from '../review/comments';
import { BeforeAndAfter } from '../review/diffs';
import { KeyCommands } from '../review/key-commands';
import { MarkRead } from '../review/mark-read';
import { SinceRevision } from '../review/since-revision';
import { ReviewSteps } from '../review/steps';
import { concernsQuorum } from '../review/worst-moment';
import { RunPanel } from '../run/run-panel';
import { Card, Disclosure } from '../ui/layout';
import { Sentences } from '../ui/text';
import { ChangeActions } from './actions';
import { ChangeHeader } from './header';
import { RevisionHistory } from './history';
import { PlanDetails } from './plan-details';
import { ReviewCard } from './review-card';
import { RunbookLinks, revisionUrl } from './runbook-links';
import { Standing, isSuperseded } from './standing';
import { StartingStateNotice } from './starting-state';
import { StateNotice } from './state-notice';

interface ReviewPageProps {
  change: ChangeDetail;
  revision: RevisionSummary;
  drawn: DrawnPlan;
  brief: Brief;
  window: WindowReport;
  comparison: RevisionComparison;
  comments: Page<Comment>;
  standing: StandingAcknowledgement[];
  may: { download: boolean; comment: boolean; run: boolean };
}

function FoldedDetail({ change, revision, drawn, brief }: ReviewPageProps): ReactNode {
  const { plan } = drawn;
  return (
    <div className="bg-surface min-w-0 divide-y rounded-lg border">
      {plan.decisions.length > 0 && (
        <Card title="Why it is planned this way" folded>
          <Sentences items={plan.decisions} />
        </Card>
      )}
      <BeforeAndAfter plan={plan} folded />
      {concernsQuorum(plan) && <PlanPictures {...drawn} folded />}
      <DrainForecastCard plan={plan} folded />
      <Assumptions plan={plan} brief={brief} />
      <RulesChecked rules={plan.rules} folded />
      <PlanDetails change={change} revision={revision} plan={plan} />
      <RevisionHistory change={change} folded />
    </div>
  );
}

/** What can be done about the change now: decide it, edit it or run it. */
function Side({ change, revision, drawn, window, standing, may }: ReviewPageProps): ReactNode {
  const { plan } = drawn;
  const superseded = isSuperseded(change, revision);
  const inReview = change.status === 'in-review';
  const mayRunIt = may.run && ['approved', 'running'].includes(change.status);
  const actions = !superseded && (
    <ChangeActions key={change.status} change={change} digest={plan.digest} mayRepeat={may.run} />
  );
  const decides = change.unmet.approve.length === 0;
  return (
    <>
      {!superseded && !inReview && <RunPanel change={change} />}
      {!decides && actions}
      <ReviewCard change={change} revision={revision} plan={plan} standing={standing} />
      {decides && actions}
      {!superseded && inReview && change.unmet.breakGlass.length === 0 && (
        <Disclosure summary="Start without approval">
          <RunPanel change={change} />
        </Disclosure>
      )}
      <WindowCard
        report={window}
        quiet={superseded || isClosed(change)}
        calendarUrl={superseded ? undefined : apiUrl(`/changes/${change.id}/calendar.ics`)}
      />
      {mayRunIt && !superseded && change.stale.length === 0 && <BundlePanel changeId={change.id} />}
    </>
  );
}

const isClosed = ({ status }: ChangeDetail): boolean =>
  ['done', 'abandoned', 'cancelled'].includes(status);

export function ReviewPage(props: ReviewPageProps): ReactNode {
  const { change, revision, drawn, brief, window, comparison, comments, may } = props;
  const { plan } = drawn;
  const url = revisionUrl(change.id, revision.number);
  const target = may.comment ? { changeId: change.id, revision: revision.number } : null;
  const superseded = isSuperseded(change, revision);
  const closed = isClosed(change);
  const status = superseded ? 'superseded' : change.stale.length > 0 ? 'stale' : change.status;
  const editsFiles = plan.inventory.checksum !== plan.inventory.finalChecksum;
  const vouched = ['in-review', 'approved'].includes(status) && !change.evidenceTooOld;
  return (
    <>
      <ChangeHeader
        change={change}
        title={plan.title}
        status={status}
        revision={revision.number}
        actions={<RunbookLinks url={url} hasPatch={may.download && editsFiles} />}
      />
      <MarkRead changeId={change.id} revision={revision.number} />
      {!closed && <KeepFresh />}
      <StrandedEdits change={change} />
      {/* On a phone the findings and the decision come between the two parts of the main column. */}
      <div className="grid grid-cols-1 items-start gap-4 *:flex *:flex-col *:gap-4 lg:grid-cols-[minmax(0,1fr)_24rem] lg:grid-rows-[auto_1fr]">
        <div>
          <Standing change={change} revision={revision} plan={plan} />
          {!superseded && ['reworded', 'edited'].includes(change.inventoryState ?? '') && (
            <StartingStateNotice key={change.inventoryState} changeId={change.id} />
          )}
          {!superseded && <BreakGlassNotice change={change} />}
          {!closed && <StateNotice state={plan.state} />}
          <ReviewBrief
            plan={plan}
            brief={brief}
            vouched={vouched}
            window={superseded || closed ? undefined : window}
          />
          <KeyCommands plan={plan} />
          <SinceRevision comparison={comparison} />
        </div>
        <div className="lg:row-span-2">
          <Side {...props} />
        </div>
        <div>
          <FoldedDetail {...props} />
          <Conversation comments={comments} target={target} />
        </div>
      </div>
      <ReviewSteps
        plan={plan}
        comments={comments.items}
        target={target}
        inventoryUrl={may.download ? `${url}/inventory` : undefined}
        hasTimeline={concernsQuorum(plan)}
      />
    </>
  );
}
