import {
  counted,
  describeProblem,
  foldWaves,
  listed,
  uncheckedText,
  type Finding,
  type Judgement,
  type Plan,
  type Step,
} from '@/lib/core/model';
import {
  durationText,
  estimatedMinutes,
  placeText,
  SEVERITY_LABEL,
  VERDICT_LABEL,
} from '@/lib/core/render';
import { forecastLines } from './evidence-text';

function findingLines({ severity, rule, message, fix, at }: Finding): string[] {
  return [
    '',
    `${SEVERITY_LABEL[severity].toUpperCase()} ${rule}`,
    `  ${describeProblem({ ...at, cause: message })}`,
    `  Fix: ${fix}`,
  ];
}

export function judgementLines({ verdict, findings, rules }: Judgement): string[] {
  const passed = rules.filter(({ outcome }) => outcome === 'passed').length;
  const unchecked = uncheckedText(findings);
  return [
    ...findings.flatMap(findingLines),
    '',
    ...(unchecked ? [unchecked] : []),
    `Verdict: ${VERDICT_LABEL[verdict]} (${counted(findings.length, 'finding')}, ${counted(passed, 'rule')} passed)`,
  ];
}

const indented = (text: string): string[] =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => `      ${line}`);

function stepLines(step: Step, index: number, plan: Plan): string[] {
  const action =
    step.kind === 'inventory' ? step.patch : step.kind === 'manual' ? step.why : step.command;
  return [
    '',
    `${String(index + 1).padStart(3)}. ${step.title}`,
    ...(step.id === plan.pointOfNoReturn ? ['     POINT OF NO RETURN'] : []),
    ...(step.hold ? [`     HOLD. Go on only if: ${step.hold}`] : []),
    `     ${placeText(step.where, plan)}:`,
    ...indented(action),
    ...(step.kind === 'check' ? [`     Expect: ${step.expected}`] : []),
  ];
}

/** A wave is shown once, and those that repeat it by their hosts. */
function allStepLines(plan: Plan): string[] {
  const indexOf = new Map(plan.steps.map((step, index) => [step, index]));
  const span = (steps: Step[]): string =>
    `${indexOf.get(steps[0]!)! + 1} to ${indexOf.get(steps.at(-1)!)! + 1}`;
  return foldWaves(plan.steps).flatMap(({ steps, repeats }) => [
    ...steps.flatMap((step) => stepLines(step, indexOf.get(step)!, plan)),
    ...(repeats.length > 0
      ? ['', `     Steps ${span(steps)} repeat. --json and --out have every command.`]
      : []),
    ...repeats.map(
      (one) => `     Wave ${one.wave.number}, steps ${span(one.steps)}: ${listed(one.wave.hosts)}`,
    ),
  ]);
}

/** The verdict comes last, where a terminal leaves the reader. */
export function planLines(plan: Plan): string[] {
  return [
    plan.title,
    `Kubespray ${plan.kubespray.tag}, ${counted(plan.steps.length, 'step')}, about ${durationText(estimatedMinutes(plan))} (an estimate)`,
    ...[...plan.summary, ...plan.decisions, ...(plan.labRun ? [plan.labRun] : [])].map(
      (line) => `- ${line}`,
    ),
    ...allStepLines(plan),
    ...forecastLines(plan.drainForecast),
    ...judgementLines(plan),
    `Digest: ${plan.digest}`,
  ];
}
