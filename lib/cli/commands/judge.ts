import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { judgeFinish, pending } from '@/lib/core/carry';
import { decodeFile } from '@/lib/core/inventory';
import { InputError, locate, type CheckResult, type Plan, type Step } from '@/lib/core/model';
import { readPlan } from '@/lib/core/plan';
import { print, printJson } from '../output';
import { readRawFile } from '../read-files';
import { wholeNumber } from './cluster-options';

const OUTCOMES: Record<CheckResult['outcome'], { label: string; exitCode: number }> = {
  pass: { label: 'PASS', exitCode: 0 },
  fail: { label: 'FAIL', exitCode: 1 },
  'cannot-tell': { label: 'CANNOT TELL', exitCode: 2 },
};

function loadPlan(file: string): Plan {
  try {
    return readPlan(decodeFile(readRawFile(file)).text);
  } catch (error) {
    throw locate(error, { file });
  }
}

function findStep({ steps }: Plan, name: string): Step {
  const step = /^\d+$/.test(name) ? steps[Number(name) - 1] : steps.find(({ id }) => id === name);
  if (step) return step;
  throw new InputError({
    cause: `The plan has no step ${name}. Give a step’s id, or its number from 1 to ${steps.length}.`,
  });
}

async function run(
  planFile: string,
  name: string,
  file: string | undefined,
  options: { json?: boolean; exitStatus?: number },
): Promise<void> {
  const plan = loadPlan(planFile);
  const step = findStep(plan, name);
  const raw =
    file === undefined || file === '-'
      ? { path: '-', bytes: await buffer(process.stdin) }
      : readRawFile(file);
  const finish = { output: decodeFile(raw).text, exitCode: options.exitStatus };
  const { state, result } = judgeFinish(plan, pending(step, null), finish);
  const { label, exitCode } = OUTCOMES[result.outcome];
  const differences = result.differences.map(
    ({ subject, expected, found }) => `  ${subject}: expected ${expected}, found ${found}`,
  );
  if (options.json) printJson({ step: step.id, state, ...result });
  else
    print([
      `${label}: ${step.title}`,
      ...(result.outcome === 'fail' ? [] : [`  ${result.summary}`]),
      ...differences,
    ]);
  process.exitCode = exitCode;
}

export function registerJudge(program: Command): void {
  program
    .command('judge')
    .description('judge the output of one step: exit 0 for pass, 1 for fail, 2 for cannot tell')
    .argument('<plan-json>', 'the plan.json that quorate plan wrote')
    .argument('<step>', 'the step’s number or id')
    .argument('[file]', 'the step’s output (default: standard input)')
    .option(
      '--exit-status <number>',
      'the exit status of the step’s command, with pipefail set',
      wholeNumber,
    )
    .option('--json', 'print JSON')
    .action(run);
}
