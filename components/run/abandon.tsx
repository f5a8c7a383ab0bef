'use client';

import { Ban } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunView } from '@/lib/contract/runs';
import { Button } from '../ui/button';
import { SelectField } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Row } from './act-button';
import type { RunProps } from './parts';
import { ReasonDialog } from './reason-dialog';

type KnownMove = RunView['moves'][number];
const keyOf = ({ host, move }: KnownMove): string => `${move} ${host}`;

function choices({ move, isMember }: KnownMove): { yes: string; no: string } {
  const list = isMember ? 'etcd’s member list' : 'the list of Nodes';
  return move === 'join'
    ? { yes: `Joined: it is in ${list}`, no: `Not joined: it is not in ${list}` }
    : { yes: `Left: it is gone from ${list}`, no: `Not left: it is still in ${list}` };
}

export function AbandonDialog({ run, controls }: RunProps): ReactNode {
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const unknown = run.moves.filter(({ happened }) => happened === null);
  const known = run.moves.filter(({ happened }) => happened !== null);
  const answerOf = (one: KnownMove): string => answers[keyOf(one)] ?? String(one.happened ?? '');
  const answerAll = (answer: string): void =>
    setAnswers({ ...answers, ...Object.fromEntries(unknown.map((one) => [keyOf(one), answer])) });
  const moves = run.moves
    .filter((one) => answers[keyOf(one)])
    .map((one) => ({ host: one.host, move: one.move, happened: answerOf(one) === 'true' }));

  const question = (one: KnownMove): ReactNode => (
    <SelectField
      key={keyOf(one)}
      label={`Did ${one.host} ${one.move}?`}
      required
      value={answerOf(one)}
      onValue={(answer) => setAnswers({ ...answers, [keyOf(one)]: answer })}
    >
      {one.happened === null && <option value="">Look at the cluster, then choose</option>}
      <option value="true">{choices(one).yes}</option>
      <option value="false">{choices(one).no}</option>
    </SelectField>
  );
  return (
    <ReasonDialog
      changeId={controls.changeId}
      label="Abandon"
      variant="danger"
      icon={Ban}
      question="Abandon the run?"
      confirm="Abandon the run"
      onConfirm={(reason) => controls.post('/abandon', { reason, moves })}
    >
      <p>
        The change ends here, and the stored inventory becomes what really happened. A follow-up or
        a backout can be drafted from that, and needs its own approval. To stop until morning, pause
        instead.
      </p>
      <p className="font-medium">So far: {run.outcome}.</p>
      {unknown.length > 0 && (
        <Notice tone="warn" title="No check shows what became of these. Look before you answer." />
      )}
      {unknown.length > 2 && (
        <Row>
          <Button onClick={() => answerAll('true')}>Yes to all</Button>
          <Button onClick={() => answerAll('false')}>No to all</Button>
        </Row>
      )}
      {unknown.map(question)}
      {known.length > 0 && (
        <Disclosure summary="Correct what the run shows, if you did more by hand">
          {known.map(question)}
        </Disclosure>
      )}
    </ReasonDialog>
  );
}
