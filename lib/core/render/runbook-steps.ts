import type { Plan, Step } from '../model/plan';
import type { Block, Fact, Section } from './document';
import { durationText, hostListText, PHASE_LABEL, placeText } from './labels';

function actionBlocks(step: Step, plan: Plan): Block[] {
  if (step.kind === 'manual') return [];
  if (step.kind !== 'inventory') return [{ type: 'code', language: 'sh', text: step.command }];
  const folder = plan.inventory.path.replace(/\/?[^/]*$/, '') || '.';
  const how = step.masked
    ? `Make this edit by hand in \`${folder}\`. The diff hides secrets or stands for a file in another encoding, so it does not apply as it is.`
    : `Make this edit in \`${folder}\`, by hand or with \`git apply\` from that folder, which needs no repository.`;
  return [
    { type: 'paragraph', text: step.patch === '' ? 'The inventory stays as it is.' : how },
    ...(step.patch === '' ? [] : [{ type: 'code', language: 'diff', text: step.patch } as const]),
  ];
}

function effectFacts(step: Step): Fact[] {
  if (!step.effects || step.kind === 'check') return [];
  const { touches, delegates, restarts } = step.effects;
  const delegated = delegates.length > 0 ? `; by delegation ${delegates.join(', ')}` : '';
  const facts: Fact[] = [];
  if (step.kind === 'playbook') facts.push(['Touches', hostListText(touches) + delegated]);
  if (restarts.length > 0) facts.push(['Restarts', restarts.join('; ')]);
  return facts;
}

function stepBlock(step: Step, number: number, plan: Plan): Block {
  const gates: Block[] = [];
  if (step.id === plan.pointOfNoReturn) {
    const text = 'This step cannot be undone. From here the way back is a fresh join.';
    gates.push({ type: 'warning', label: 'POINT OF NO RETURN', text });
  }
  if (step.hold)
    gates.push({ type: 'warning', label: 'HOLD', text: `Go on only if: ${step.hold}` });

  const backout: Fact[] = step.kind === 'check' ? [] : [['Backout', step.backout]];
  const facts: Fact[] = [
    ['Expect', step.expected],
    ['If not', step.onFailure],
    ...backout,
    ...effectFacts(step),
    ['Why', step.why],
  ];
  const where = `${placeText(step.where)}. About ${durationText(step.estimatedMinutes)}.`;
  return {
    type: 'step',
    number,
    title: step.title,
    blocks: [
      ...gates,
      { type: 'paragraph', text: where },
      ...actionBlocks(step, plan),
      { type: 'facts', facts },
    ],
  };
}

/** A section for each run of steps in one phase. The order is the plan's, whatever the phases. */
export function stepSections(plan: Plan): Section[] {
  const sections: Section[] = [];
  for (const [index, step] of plan.steps.entries()) {
    const heading = PHASE_LABEL[step.phase];
    if (sections.at(-1)?.heading !== heading)
      sections.push({ heading, startsPage: index === 0, blocks: [] });
    sections.at(-1)!.blocks.push(stepBlock(step, index + 1, plan));
  }
  return sections;
}
