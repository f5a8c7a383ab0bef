import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import { EVIDENCE_KINDS, type EvidenceKind, type NodeForecast, type Plan } from '@/lib/core/model';
import { Card, Disclosure } from '../ui/layout';
import { Badge, type Tone } from '../ui/status';
import { Mono, Prose, Sentences } from '../ui/text';
import { Age } from './age';

const NODES_SHOWN = 20;
const ROWS_SHOWN = 25;

type Row = [name: string, about: string];

function Rows({ rows }: { rows: Row[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-0.5 text-[13px]">
      {rows.slice(0, ROWS_SHOWN).map(([name, about], index) => (
        <li key={index}>
          <Mono>{name}</Mono>{' '}
          <span className="text-muted">
            <Prose text={about} />
          </span>
        </li>
      ))}
      {rows.length > ROWS_SHOWN && (
        <li className="text-muted">and {rows.length - ROWS_SHOWN} more</li>
      )}
    </ul>
  );
}

function Trouble({ word, tone, rows }: { word: string; tone: Tone; rows: Row[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <div className="flex flex-col items-start gap-1">
      <Badge word={word} tone={tone} />
      <Rows rows={rows} />
    </div>
  );
}

function NodeOutlook({ forecast }: { forecast: NodeForecast }): ReactNode {
  const { host, node, drained, moves, staying, stalls, losses, unplaced, attached } = forecast;
  const stalling: Row[] = [
    ...stalls.map(({ budget, pods, reason }): Row => [
      budget,
      `${reason}: ${pods.slice(0, 3).join(', ')}${pods.length > 3 ? ', …' : ''}`,
    ]),
    ...(forecast.stuck ?? []).map((pod): Row => [pod, 'is stuck Terminating']),
  ];
  const lost = (scratch: boolean): Row[] =>
    losses
      .filter(({ type }) => (type === 'empty-dir') === scratch)
      .map(({ name, detail }) => [name, detail]);
  const folded: [string, Row[]][] = [
    [
      'Where pods could go',
      moves.map(({ pod, to }) => [pod, to ? `has room on ${to}` : 'room not known']),
    ],
    ['Scratch space that is emptied', lost(true)],
    ['Volumes that must detach first', attached.map((name) => [name, ''])],
  ];
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <p>
        <span className="font-semibold">
          <Mono>{node === host ? host : `${host} (${node})`}</Mono>:
        </span>{' '}
        <span className="text-muted">
          {!drained && 'leaves without a drain. '}
          {count(moves.length, 'pod moves', 'pods move')};{' '}
          {forecast.returns ? count(staying, 'stays', 'stay') : count(staying, 'ends', 'end')} with
          the node.{forecast.returns && ' It comes back, and pods tied to it wait for that.'}
          {forecast.outWith && ` Out at the same time: ${forecast.outWith}.`}
        </span>
      </p>
      <Trouble word="Stalls the drain" tone="bad" rows={stalling} />
      <Trouble word="Lost" tone="warn" rows={lost(false)} />
      <Trouble
        word="Fits nowhere"
        tone="warn"
        rows={unplaced.map(({ pod, reason }) => [pod, reason])}
      />
      {folded.map(
        ([title, rows]) =>
          rows.length > 0 && (
            <Disclosure key={title} summary={`${title} (${rows.length})`}>
              <Rows rows={rows} />
            </Disclosure>
          ),
      )}
    </li>
  );
}

const troubleCount = ({ stalls, stuck = [], losses, unplaced }: NodeForecast): number =>
  stalls.length +
  stuck.length +
  unplaced.length +
  losses.filter(({ type }) => type !== 'empty-dir').length;

/** What draining each leaving node would do. It shows nothing where the plan holds no forecast. */
export function DrainForecastCard({
  plan,
  folded,
}: {
  plan: Pick<Plan, 'drainForecast' | 'evidence'>;
  folded?: boolean;
}): ReactNode {
  if (!plan.drainForecast) return null;
  const { nodes, unseen, notModelled } = plan.drainForecast;
  const pods = plan.evidence?.find(({ kind }) => kind === 'pods');
  const worstFirst = nodes.toSorted((a, b) => troubleCount(b) - troubleCount(a));
  const hidden = worstFirst.slice(NODES_SHOWN);
  const labels = unseen.map((kind) => EVIDENCE_KINDS[kind as EvidenceKind]?.label ?? kind);
  return (
    <Card
      id="drain-forecast"
      title="Drain forecast"
      aside={pods && <Age at={pods.at} stale={pods.stale} />}
      folded={folded}
      flush
    >
      {labels.length > 0 && (
        <p className="border-b px-4 py-3">
          <Badge word="Incomplete" tone="neutral" /> Not seen in full: {labels.join(', ')}. What is
          not listed below may still happen.
        </p>
      )}
      <ul aria-label="Drain forecast" className="divide-y">
        {worstFirst.slice(0, NODES_SHOWN).map((forecast) => (
          <NodeOutlook key={forecast.host} forecast={forecast} />
        ))}
        {hidden.length > 0 && (
          <li className="text-muted px-4 py-2">
            And {count(hidden.length, 'more node')}, {hidden.filter(troubleCount).length} of them
            with trouble. The plan’s JSON lists all.
          </li>
        )}
      </ul>
      <div className="border-t px-4 py-2">
        <Disclosure summary="What this forecast does not check">
          <Sentences items={notModelled} />
        </Disclosure>
      </div>
    </Card>
  );
}
