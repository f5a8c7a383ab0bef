import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { FoldedSteps, Step } from '@/lib/core/model';
import { Disclosure } from '../ui/layout';
import { Mono } from '../ui/text';
import { HostNames } from './host-names';

interface LaterWavesProps {
  repeats: FoldedSteps<Step>['repeats'];
  /** The list items for one wave's steps. */
  rowsOf(steps: Step[]): ReactNode;
}

/** The waves that do the same as the one above, to other hosts. */
export function LaterWaves({ repeats, rowsOf }: LaterWavesProps): ReactNode {
  if (repeats.length === 0) return null;
  const summary = (
    <span className="text-ink">
      The same in {count(repeats.length, 'more wave')}, on{' '}
      <HostNames names={repeats.flatMap(({ wave }) => wave.hosts)} />
    </span>
  );
  return (
    <li className="px-4 py-1.5">
      <Disclosure summary={summary}>
        <ol aria-label="Later waves" className="pl-4">
          {repeats.map(({ wave, steps }) => (
            <li key={steps[0]!.id}>
              <Disclosure
                summary={
                  <span>
                    Wave {wave.number}: <Mono>{wave.hosts.join(', ')}</Mono>
                  </span>
                }
              >
                <ol className="mb-2 border-l">{rowsOf(steps)}</ol>
              </Disclosure>
            </li>
          ))}
        </ol>
      </Disclosure>
    </li>
  );
}
