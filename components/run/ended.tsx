'use client';

import { FilePlus, Printer, Undo2 } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { capitalised } from '@/lib/client/format';
import { changeLabel } from '@/lib/contract/changes';
import { endingWord, type DraftKind } from '@/lib/core/model';
import { RepeatButton } from '../changes/repeat';
import { buttonClass } from '../ui/button';
import { Diff } from '../ui/code';
import { Card } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Facts, Mono } from '../ui/text';
import { ActButton, Row } from './act-button';
import { AfterOwed } from './after-owed';
import type { RunProps } from './parts';
import { endingOf } from './use-run';

const recordUrl = (changeId: string, format: string): string =>
  apiUrl(`/changes/${changeId}/run/record?format=${format}`);

export function RecordLink({ changeId }: { changeId: string }): ReactNode {
  return (
    <a href={recordUrl(changeId, 'print')} target="_blank" className={buttonClass()}>
      <Printer />
      As-run record
    </a>
  );
}

export function Ended({
  run,
  controls,
  mayRun,
  clusterId,
}: RunProps & { mayRun: boolean; clusterId: string }): ReactNode {
  const router = useRouter();
  const events = run.events.map(({ event }) => event);
  const ending = endingOf(run);
  if (!ending) return null;
  const { inventoryRevision, inventoryKept, controllerEdit } = ending;
  const { cordoned = [], stopped = [] } = run.left ?? {};
  const drafted = events.filter((event) => event.type === 'drafted');
  async function draft(kind: DraftKind): Promise<void> {
    router.push(`/changes/${(await controls.post<{ id: string }>('/drafts', { kind })).id}`);
  }

  const stored = inventoryRevision ? (
    <Link
      key="stored"
      className="link"
      href={`/clusters/${clusterId}/inventory/${inventoryRevision}`}
    >
      Stored as revision {inventoryRevision}
    </Link>
  ) : (
    'Unchanged'
  );
  return (
    <Card title={`${endingWord(ending)}: ${run.outcome}`}>
      <Facts
        rows={[
          ['Reason', ending.type === 'abandoned' && !ending.afterWave && ending.reason],
          ...run.hostsByOutcome.map(({ outcome, hosts }): [string, ReactNode] => [
            capitalised(outcome),
            <Mono key={outcome}>{hosts.join(', ')}</Mono>,
          ]),
          ['Inventory', stored],
          [
            'Kubespray',
            ending.kubespray &&
              `The cluster and its profile are now on ${ending.kubespray}. Move any quorate.yml on the controller too.`,
          ],
          ...drafted.map(({ kind, changeId, number }): [string, ReactNode] => [
            `${kind === 'backout' ? 'Backout' : 'Follow-up'} ${changeLabel(number)}`,
            <Link key={changeId} className="link" href={`/changes/${changeId}`}>
              Open it
            </Link>,
          ]),
        ]}
      />
      <AfterOwed run={run} title="The command that goes after a wave was not run" />
      {stopped.length > 0 && <Notice tone="bad" title={`Left stopped: ${stopped.join(', ')}`} />}
      {run.left?.paused && <Notice tone="warn" title="Deployments are still paused" />}
      {cordoned.length > 0 && (
        <Notice tone="warn" title={`Left cordoned: ${cordoned.join(', ')}`}>
          <p>No pod starts there. The follow-up or the backout deals with that.</p>
        </Notice>
      )}
      {inventoryKept && (
        <Notice tone="warn" title="The stored inventory was left as it is">
          <p>
            It had changed since this plan was made. Import the controller’s, so that the dashboard
            knows the truth.
          </p>
        </Notice>
      )}
      {controllerEdit.patch !== '' && (
        <>
          <Notice
            tone="warn"
            title="One edit is left: the controller’s inventory does not say what happened"
          >
            <p>
              Until it does, the next cluster.yml acts on the wrong hosts, and the next plan’s
              pre-checks fail.
            </p>
          </Notice>
          <Diff
            caption={`On the Ansible controller, in the folder of the hosts file: ${controllerEdit.masked ? 'by hand' : 'by hand or with git apply'}`}
            patch={controllerEdit.patch}
          />
        </>
      )}
      <Row>
        {mayRun && run.drafts.includes('follow-up') && (
          <ActButton variant="primary" icon={FilePlus} act={() => draft('follow-up')}>
            Draft a follow-up
          </ActButton>
        )}
        {mayRun && run.drafts.includes('backout') && (
          <ActButton icon={Undo2} act={() => draft('backout')}>
            Draft a backout
          </ActButton>
        )}
        {mayRun && ending.type === 'closed' && <RepeatButton changeId={controls.changeId} />}
        <RecordLink changeId={controls.changeId} />
        <a
          href={recordUrl(controls.changeId, 'markdown')}
          download
          className={buttonClass('quiet')}
        >
          Markdown
        </a>
      </Row>
    </Card>
  );
}
