import * as z from 'zod';
import { groupNameSchema, hostNameSchema } from './names';

export const shellTextSchema = z.string().trim().min(1, 'a command is needed').max(20_000);

/** A command of the team's. Without `on` it runs on the controller. */
const hook = { run: shellTextSchema, on: hostNameSchema.optional() };
const SIZE = 'it must be a number of hosts, or a share such as "25%"';

/** How many hosts, and which, may be out of service at once. */
export const wavesSchema = z.strictObject({
  size: z
    .union([z.number().int(SIZE).min(1, SIZE), z.string().regex(/^(100|[1-9]\d?)%$/, SIZE)], SIZE)
    .optional(),
  /** A host variable or a Node label. No wave spans two of its values. */
  by: z.string().trim().min(1).max(317).optional(),
  /** Of each of these groups, one host at most is out. */
  apart: z.array(groupNameSchema).optional(),
  /** Must succeed before each wave. It is repeated for up to `wait` minutes. */
  gate: z.strictObject({ ...hook, wait: z.number().int().min(0).max(1440).optional() }).optional(),
  before: z.strictObject(hook).optional(),
  after: z.strictObject(hook).optional(),
});
export type Waves = z.infer<typeof wavesSchema>;

export const waveSchema = z.object({ number: z.number(), hosts: z.array(z.string()) });
export type Wave = z.infer<typeof waveSchema>;

interface InWave {
  kind: string;
  task?: string;
  origin: string;
  wave?: Wave;
}

/** Steps to show, and the later waves that do just the same to other hosts. */
export interface FoldedSteps<Step> {
  steps: Step[];
  repeats: { wave: Wave; steps: Step[] }[];
}

function byWave<Step extends InWave>(steps: readonly Step[]): Step[][] {
  const runs: Step[][] = [];
  for (const step of steps) {
    const last = runs.at(-1);
    if (last && last[0]!.wave?.number === step.wave?.number) last.push(step);
    else runs.push([step]);
  }
  return runs;
}

/** A step with no task is an author's own, so its wave is like no other. */
function shapeOf(steps: readonly InWave[]): string | undefined {
  if (!steps.every(({ wave, task }) => wave && task)) return undefined;
  return steps.map(({ kind, task, origin }) => `${kind} ${task} ${origin}`).join();
}

/** Folds each wave into the one before it, where the two differ only in their hosts. */
export function foldWaves<Step extends InWave>(steps: readonly Step[]): FoldedSteps<Step>[] {
  const folded: FoldedSteps<Step>[] = [];
  for (const run of byWave(steps)) {
    const [last, shape] = [folded.at(-1), shapeOf(run)];
    const isRepeat = last && shape !== undefined && shape === shapeOf(last.steps);
    if (isRepeat) last.repeats.push({ wave: run[0]!.wave!, steps: run });
    else folded.push({ steps: run, repeats: [] });
  }
  return folded;
}
