// A rolling change: its first wave is printed in full, and the later ones by how they differ.
import { foldHosts } from '../../inventory';
import { foldWaves, listed, type FoldedSteps, type Plan, type Step } from '../../model';
import type { Block } from '../document';
import { hostListText } from '../labels';
import { commandOf, stepNumber, stepReference } from '../parts';

export type LaterWave = FoldedSteps<Step>['repeats'][number];

const hostsOf = ({ wave }: Step): string => hostListText(foldHosts(wave?.hosts ?? []));

/** Whether two waves' steps say the same, each of its own hosts. */
export function saysTheSame(
  step: Step,
  model: Step,
  field: 'expected' | 'onFailure' | 'backout',
): boolean {
  const withoutHosts = (one: Step): string =>
    one[field].replaceAll(listed(one.wave?.hosts ?? []), '\0');
  return step[field] === model[field] || withoutHosts(step) === withoutHosts(model);
}

/** `model` is the wave that this one repeats. */
export function waveHeading(plan: Plan, steps: readonly Step[], model?: readonly Step[]): Block[] {
  const [first] = steps;
  const hasOthers = plan.steps.some(({ wave }) => wave && wave.number !== first?.wave?.number);
  if (!first?.wave || !hasOthers) return [];
  const note =
    model &&
    `Expected results and advice are as in ${stepReference(plan, model)}, unless given here.`;
  return [{ type: 'subheading', text: `Wave ${first.wave.number}: ${hostsOf(first)}`, note }];
}

export function waveTable(plan: Plan, waves: readonly LaterWave[]): Block {
  const holdsIn = (steps: readonly Step[]): string[] =>
    steps.flatMap(({ id, hold }) => (hold ? [`Before step ${stepNumber(plan, id)}: ${hold}`] : []));
  const head = ['Wave', 'Hosts', 'Steps'];
  if (waves.some(({ steps }) => holdsIn(steps).length > 0)) head.push('Hold');
  const rows = waves.map(({ wave, steps }) =>
    [
      String(wave.number),
      hostsOf(steps[0]!),
      stepReference(plan, steps).replace(/^steps? /, ''),
      holdsIn(steps).join('\n') || 'None',
    ].slice(0, head.length),
  );
  return { type: 'table', head, rows };
}

/** Steps of later waves whose undoing the first wave's backout and their own wave already give. */
export function undoneAsInFirstWave({ steps }: Plan): Set<Step> {
  const covered = new Set<Step>();
  for (const { steps: model, repeats } of foldWaves(steps)) {
    for (const { steps: wave } of repeats) {
      const commands = wave.map(commandOf);
      for (const [index, step] of wave.entries()) {
        const { undo } = step;
        const isCovered =
          undo?.how === 'command'
            ? commands.includes(undo.command)
            : saysTheSame(step, model[index]!, 'backout');
        if (isCovered) covered.add(step);
      }
    }
  }
  return covered;
}
