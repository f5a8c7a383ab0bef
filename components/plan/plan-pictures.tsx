'use client';

import { Shield } from 'lucide-react';
import { useEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import type { DrawnPlan } from '@/lib/contract/changes';
import type { Moment } from '@/lib/core/model';
import { Button } from '../ui/button';
import { Card } from '../ui/layout';
import { Badge } from '../ui/status';
import { BEFORE, PICTURES_ANCHOR, chooseStep, useChosenStep } from './chosen-step';
import { clusterAt } from './cluster-at';
import { stepAnchor } from './findings';
import { describeMargin, marginTone } from './quorum-words';
import { StepPicker } from './step-picker';
import { TopologyView } from './topology';

function Timeline({ plan, timelineSvg, marked }: DrawnPlan & { marked: number[] }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = frame.current;
    if (!box) return;
    for (const column of box.querySelectorAll<SVGElement>('[data-moment]')) {
      column.toggleAttribute('data-chosen', marked.includes(Number(column.dataset.moment)));
    }
    const first = box.querySelector('[data-chosen]')?.getBoundingClientRect();
    const { left, width } = box.getBoundingClientRect();
    if (first) box.scrollLeft += first.left - left - width / 2;
  }, [marked, timelineSvg]);

  function choose({ target }: MouseEvent): void {
    const moment = plan.timeline[Number((target as SVGElement).dataset.moment)];
    if (moment) chooseStep(moment.step ?? BEFORE);
  }
  return (
    <div
      ref={frame}
      role="group"
      aria-label="Quorum timeline"
      tabIndex={0}
      onClick={choose}
      className="quorum-timeline overflow-x-auto p-4"
      // The core draws this and escapes every name in it.
      dangerouslySetInnerHTML={{ __html: timelineSvg }}
    />
  );
}

function MomentLine({ moment, own }: { moment: Moment; own: boolean }): ReactNode {
  const { label, up, voters, quorum, apiServers } = moment;
  const tone = marginTone(moment);
  const isForecast = tone === 'neutral' && quorum === 'holds';
  return (
    <li className="flex flex-wrap items-center justify-between gap-x-3">
      <span>
        {own && <span className="font-medium">{label}: </span>}
        {up.length} of {voters.length} members {quorum === 'unknown' ? 'assumed up' : 'up'}, API
        servers: {apiServers.length}
      </span>
      <Badge word={describeMargin(moment)} tone={tone} icon={isForecast ? Shield : undefined} />
    </li>
  );
}

interface PlanPicturesProps extends DrawnPlan {
  /** The `id` of the step that a run has reached. It is shown until another is chosen. */
  current?: string;
  folded?: boolean;
}

/** The quorum timeline and the topology, at the step that the address names. */
export function PlanPictures({ plan, timelineSvg, current, folded }: PlanPicturesProps): ReactNode {
  const chosen = useChosenStep();
  const index = plan.steps.findIndex(({ id }) => id === (chosen ?? current));
  const step = plan.steps[index];
  const { topology, moments, ...marks } = clusterAt(plan, index);
  useEffect(() => {
    // A link that names a step has to show it.
    const card = document.getElementById(PICTURES_ANCHOR);
    if (chosen && card instanceof HTMLDetailsElement) card.open = true;
  }, [chosen]);
  const aside = (
    <>
      {current && chosen && chosen !== current && (
        <Button variant="quiet" onClick={() => chooseStep(null)}>
          Follow the run
        </Button>
      )}
      {step && !current && (
        <a href={`#${stepAnchor(step.id)}`} className="link">
          Read step {index + 1}
        </a>
      )}
    </>
  );
  return (
    <Card
      id={PICTURES_ANCHOR}
      title="The cluster, step by step"
      aside={aside}
      folded={folded}
      flush
    >
      <div className="px-2 pt-3">
        <StepPicker steps={plan.steps} index={index} />
      </div>
      <Timeline plan={plan} timelineSvg={timelineSvg} marked={moments} />
      <div role="group" aria-label="The cluster at this step" className="border-t">
        <ul aria-live="polite" className="flex flex-col gap-1.5 border-b px-4 py-2.5">
          {moments
            .flatMap((at) => plan.timeline[at] ?? [])
            .map((moment, place) => (
              <MomentLine key={place} moment={moment} own={moment.step === step?.id} />
            ))}
        </ul>
        <TopologyView topology={topology} marks={marks} />
      </div>
    </Card>
  );
}
