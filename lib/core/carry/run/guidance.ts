// What the run page says beside the next step.
import { MASK } from '../../inventory';
import type { Fact, Moment, Place, Plan, RunProgress, Step } from '../../model';
import { sh } from '../../shell';
import { limitOf } from './narrow';
import { currentStep, isSettled, succeeded } from './steps';

/** Kubespray's ansible.cfg keeps facts for a day. */
const FACTS_LAST_MS = 23 * 3_600_000;
const END_OF_PATCH = 'END_OF_PATCH';

/** Applies a patch from the Kubespray checkout, and then `next`. Null where it cannot be pasted. */
export function patchCommand(
  inventoryPath: string,
  { patch, masked }: { patch: string; masked: boolean },
  next = '',
): string | null {
  // A terminal turns tabs into completions, and drops carriage returns.
  const survivesPasting = !/[^\n\P{Cc}]|\ufeff/u.test(patch);
  if (masked || patch === '' || !survivesPasting) return null;
  const folder =
    inventoryPath.replace(/\/?[^/]*$/, '') || (inventoryPath.startsWith('/') ? '/' : '.');
  const apply = sh`git -C ${folder} apply`.text;
  return `${apply} <<'${END_OF_PATCH}'${next && ` && ${next}`}\n${patch}${END_OF_PATCH}`;
}

/** Applies the step's patch, and prints the hosts file's checksum. */
export function editCommand(plan: Plan, step: Step): string | null {
  if (step.kind !== 'inventory') return null;
  const { path } = plan.inventory;
  const checksum = sh`sha256sum ${path}`.text;
  return patchCommand(path, step, checksum) ?? checksum;
}

export function stepWarnings(plan: Plan, progress: RunProgress, now: string): string[] {
  const step = currentStep(progress)?.step;
  if (!step) return [];
  const warnings: string[] = [];
  const gathered = progress.steps.findLast(
    (one) =>
      one.step.kind === 'playbook' &&
      succeeded(one) &&
      !limitOf(one.step)?.some((part) => !part.startsWith('!')),
  );
  const age = Date.parse(now) - Date.parse(gathered?.startedAt ?? now);
  if (limitOf(step) && age > FACTS_LAST_MS) {
    warnings.push(
      `The facts that step ${gathered!.number} gathered are a day old, and the cache drops them. A limited run needs them: gather them again first with playbooks/facts.yml.`,
    );
  }
  if (step.origin === 'author' && 'command' in step && step.command.includes(MASK))
    warnings.push('This command hides a secret. Put the real value in before you run it.');
  if (plan.timeline.some((moment) => moment.step === step.id && moment.pause))
    warnings.push(
      'The API stalls for a moment during this step. That is expected: do not interrupt it.',
    );
  return warnings;
}

/** The first checks after this step that show whether it did its work. */
export function looksAfter(
  { steps }: RunProgress,
  stepId: string,
): { where: Place; command: string; expected: string }[] {
  const [own, ...later] = steps.slice(steps.findIndex(({ step }) => step.id === stepId));
  const checks = later.flatMap(({ step }) => (step.kind === 'check' ? [step] : []));
  const looks = (own?.step.actions ?? []).flatMap((action) => {
    if (!('what' in action)) return [];
    const isOfIt = ({ what, host }: Fact): boolean =>
      what === action.what && action.hosts.includes(host);
    return checks.find(({ verifies }) => verifies?.some(isOfIt)) ?? [];
  });
  return checks
    .filter((check) => looks.includes(check))
    .map(({ where, command, expected }) => ({ where, command, expected }));
}

export function minutesLeft({ steps }: RunProgress): number {
  return steps
    .filter((one) => !isSettled(one) && !one.step.optional)
    .reduce((sum, { step }) => sum + step.estimatedMinutes, 0);
}

/** The last moment of the finished steps, and the moments that the current step goes through. */
export function timelinePosition(
  plan: Plan,
  progress: RunProgress,
): { index: number; during: Moment[] } {
  const finished = new Set(
    progress.steps.slice(0, progress.current ?? undefined).map(({ step }) => step.id),
  );
  const id = currentStep(progress)?.step.id;
  return {
    index: plan.timeline.findLastIndex(({ step }) => step === null || finished.has(step)),
    during: plan.timeline.filter(({ step }) => step === id),
  };
}
