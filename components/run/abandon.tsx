'use client';

import { Ban } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  groupBy,
  presenceSchema,
  presenceText,
  type MoveFact,
  type Presence,
} from '@/lib/core/model';
import { Button } from '../ui/button';
import { SelectField } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Row } from './act-button';
import { AfterOwed } from './after-owed';
import type { RunProps } from './parts';
import { ReasonDialog } from './reason-dialog';

const keyOf = ({ host, move, what }: MoveFact): string => `${move} ${what} ${host}`;

const LOOK_IN = {
  node: 'kubectl get nodes',
  member: 'etcd’s member list',
  eventsMember: 'the events etcd’s member list',
};

export function AbandonDialog({ run, controls }: RunProps): ReactNode {
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const [ranAfter, setRanAfter] = useState('');
  const unknown = run.facts.filter(({ is }) => is === null);
  const known = run.facts.filter(({ is }) => is !== null);
  const answerAll = (answer: Presence): void =>
    setAnswers({ ...answers, ...Object.fromEntries(unknown.map((one) => [keyOf(one), answer])) });
  const facts = run.facts
    .filter((one) => answers[keyOf(one)])
    .map((one) => ({ host: one.host, move: one.move, what: one.what, is: answers[keyOf(one)] }));
  const movesOf = groupBy(run.moves, ({ host }) => host);
  const machineOf = ({ host, move }: MoveFact): string => {
    const isRebuilt = movesOf.get(host)?.some((one) => one.move !== move);
    return isRebuilt ? `The ${move === 'join' ? 'new' : 'old'} ${host}` : host;
  };

  const question = (one: MoveFact): ReactNode => (
    <SelectField
      key={keyOf(one)}
      label={`${machineOf(one)} in ${LOOK_IN[one.what]}`}
      required
      value={answers[keyOf(one)] ?? one.is ?? ''}
      onValue={(answer) => setAnswers({ ...answers, [keyOf(one)]: answer })}
    >
      {one.is === null && <option value="">Look at the cluster, then choose</option>}
      {presenceSchema.options.map((is) => (
        <option key={is} value={is}>
          {is === 'absent' ? 'Not listed' : `Listed, ${presenceText(one.what, is)}`}
        </option>
      ))}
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
      onConfirm={(reason) =>
        controls.post('/abandon', {
          reason,
          facts,
          ...(ranAfter && { ranAfter: ranAfter === 'yes' }),
        })
      }
    >
      <p>
        The change ends here, and the stored inventory becomes what really happened. A follow-up or
        a backout can be drafted from that, and needs its own approval. To stop until morning, pause
        instead{run.stop && ', or stop after a wave'}.
      </p>
      <p className="font-medium">So far: {run.outcome}.</p>
      <AfterOwed run={run} title="A wave has begun. First run the command that goes after it." />
      {run.afterOwed && (
        <SelectField label="Has it run?" required value={ranAfter} onValue={setRanAfter}>
          <option value="">Run it, then choose</option>
          <option value="yes">Yes, and it succeeded</option>
          <option value="no">No: abandon without it</option>
        </SelectField>
      )}
      {unknown.length > 0 && (
        <Notice tone="warn" title="No check shows what became of these. Look before you answer." />
      )}
      {unknown.length > 2 && (
        <Row>
          <Button onClick={() => answerAll('up')}>All are listed and working</Button>
          <Button onClick={() => answerAll('absent')}>None is listed</Button>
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
