import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Effects, HostList, Place, Step } from '@/lib/core/model';
import { CodeBlock, Diff } from '../ui/code';
import { Disclosure } from '../ui/layout';
import { Table } from '../ui/table';
import { Facts, Mono, Prose } from '../ui/text';

function describePlace(where: Place): ReactNode {
  if (where.on === 'controller') return 'On the controller, in the folder where you run Kubespray';
  if (where.on === 'person') return 'Done by a person';
  return (
    <>
      As root on{' '}
      <strong className="text-ink">
        <Mono>{where.hosts.join(', ')}</Mono>
      </strong>
      {where.hosts.length > 1 && ', one after another'}
    </>
  );
}

function Hosts({ list }: { list: HostList }): ReactNode {
  if (list.count === 0) return <span className="text-muted">No host</span>;
  return (
    <>
      <Mono>{list.names.join(', ')}</Mono>{' '}
      {list.count > 3 && <span className="text-muted">({count(list.count, 'host')})</span>}
    </>
  );
}

function Plays({ plays }: { plays: Effects['plays'] }): ReactNode {
  return (
    <div className="rounded-md border text-[13px]">
      <Table
        label="Plays"
        rows={plays}
        keyOf={(_, index) => index}
        columns={[
          { title: 'Play', cell: (play) => play.name },
          { title: 'Pattern', minor: true, cell: (play) => <Mono>{play.pattern}</Mono> },
          { title: 'Hosts under this limit', cell: (play) => <Hosts list={play.hosts} /> },
        ]}
      />
    </div>
  );
}

export function Instruction({ step }: { step: Step }): ReactNode {
  if (step.kind === 'manual') return null;
  const place = describePlace(step.where);
  if (step.kind !== 'inventory') return <CodeBlock caption={place} text={step.command} />;
  const caption = step.masked
    ? 'This diff hides secrets, or its file has another encoding, so it does not apply as it stands. Download the inventory instead.'
    : 'On the Ansible controller, in the folder of the hosts file';
  return <Diff caption={caption} patch={step.patch} />;
}

const prose = (text: string): ReactNode =>
  text && (
    <span className="whitespace-pre-line">
      <Prose text={text} />
    </span>
  );

interface StepBodyProps {
  step: Step;
  /** Where the inventory after this step is downloaded, for those who may. */
  inventoryUrl?: string;
  /** The editor shows the author's own command in a field instead. */
  hideInstruction?: boolean;
}

export function StepBody({ step, inventoryUrl, hideInstruction }: StepBodyProps): ReactNode {
  const { touches, delegates = [], restarts = [], plays = [] } = step.effects ?? {};
  const download = inventoryUrl && (
    <a
      href={`${inventoryUrl}?step=${encodeURIComponent(step.id)}`}
      download
      className="link inline-flex min-h-6 w-fit items-center gap-1 text-[13px]"
    >
      <Download className="size-3.5" />
      Download the inventory after this step
    </a>
  );
  return (
    <>
      {!hideInstruction && <Instruction step={step} />}
      <Facts
        rows={[
          ['Where', step.kind === 'manual' && describePlace(step.where)],
          ['Why', prose(step.why)],
          ['Expect', prose(step.expected)],
          [
            'Touches',
            step.kind !== 'check' && touches && touches.count > 0 && (
              <Hosts key="touches" list={touches} />
            ),
          ],
          [
            'Delegates to',
            delegates.length > 0 && <Mono key="delegates">{delegates.join(', ')}</Mono>,
          ],
          ['Restarts', prose(restarts.join('; '))],
        ]}
      />
      {step.kind === 'inventory' && download}
      <Disclosure
        summary={`On failure and backout${plays.length > 0 ? `, and ${count(plays.length, 'play')}` : ''}`}
      >
        <Facts
          rows={[
            ['On failure', prose(step.onFailure)],
            ['Backout', prose(step.backout)],
          ]}
        />
        {plays.length > 0 && <Plays plays={plays} />}
        {step.kind !== 'inventory' && download}
      </Disclosure>
    </>
  );
}
