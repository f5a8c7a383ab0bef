// A run is a list of events that only grows. The browser, the runner and run.sh write the same ones.
import * as z from 'zod';
import { checkResultSchema } from './expectation';
import { factSchema, presenceSchema } from './host-state';
import { hostNameSchema } from './names';
import { stepSchema } from './step';

export const LONGEST_OUTPUT = 5_000_000;

const instant = z.iso.datetime({ offset: true });
const step = z.string().min(1).max(400);
const words = z.string().trim().max(4_000);
export const reasonSchema = words
  .min(1, 'a reason is needed')
  .regex(/^[^\0\p{Cs}]*$/u, 'this text holds a character that cannot be stored');
const output = z.string().max(LONGEST_OUTPUT, 'this output is too long: give its last part');

/** Chosen by the writer, such as a UUID. An event that is sent twice is stored once. */
export const eventIdSchema = z
  .string()
  .regex(/^[\w.:-]{8,100}$/, 'an id takes 8 to 100 letters, digits or . : _ -');

const stamp = { id: eventIdSchema, at: instant };

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<z.util.Writeable<typeof stamp & { type: z.ZodLiteral<Type> } & Shape>> {
  return z.object({ ...stamp, type: z.literal(type), ...shape });
}

export const hostOutcomeSchema = z.object({
  host: z.string(),
  /** `stopped`: it did not fail, but nothing shows that the playbook went on to its end. */
  state: z.enum(['finished', 'failed', 'unreachable', 'stopped']),
});
export type HostOutcome = z.infer<typeof hostOutcomeSchema>;

export const stepVerdictSchema = z.object({
  /** `passed` is proven by output. `done` ended without a fault. `unclear` output proves nothing. */
  state: z.enum(['passed', 'done', 'to-confirm', 'unclear', 'failed']),
  result: checkResultSchema,
  /** After a playbook failed. */
  hosts: z.array(hostOutcomeSchema).optional(),
  /** What a check that did not pass showed of the facts that it verifies. */
  seen: z.array(factSchema).optional(),
});
export type StepVerdict = z.infer<typeof stepVerdictSchema>;

/** `only` narrows a retry to these hosts, where the run's progress offers that. */
const started = event('step-started', { step, only: z.array(hostNameSchema).optional() });
/** The step ended, well or not. `checksum` is the whole inventory's, after an inventory step. */
const finished = event('step-finished', {
  step,
  output: output.default(''),
  exitCode: z.number().int().optional(),
  checksum: z.string().max(200).optional(),
  /** The start of the output was dropped. */
  cut: z.boolean().optional(),
  /** A runner's own, on the output before it was masked. It can only make the verdict stricter. */
  verdict: stepVerdictSchema.optional(),
});
/** Workers that will not join in this run. They are taken out of the inventory again. */
const deferred = event('hosts-deferred', {
  hosts: z.array(hostNameSchema).min(1, 'name at least one host'),
  reason: reasonSchema,
});
/** Whole lines of a running step's output. They are shown, and never judged. */
const log = event('log', { step, text: output });

const PLAIN_EVENTS = [
  started,
  /** A person's word, for a step that no output can prove. It never outweighs a failure. */
  event('step-confirmed', { step, note: words.optional() }),
  event('step-failed', { step, reason: reasonSchema }),
  /** The step began, and nobody saw it end. */
  event('step-interrupted', { step }),
  event('step-overridden', { step, reason: reasonSchema }),
  /** For optional steps only. */
  event('step-skipped', { step }),
  /** `by` is a name typed where nobody could sign in. */
  event('go', { step, by: words.optional() }),
  event('paused', { reason: words.optional() }),
  event('resumed', {}),
  /** No later wave is to begin. Null takes that back. */
  event('stop-asked', { afterWave: z.number().int().min(1).nullable() }),
  event('note', { step: step.optional(), text: reasonSchema }),
] as const;

/** What a client reports. Whoever records it judges it. */
export const runReportSchema = z.discriminatedUnion('type', [
  ...PLAIN_EVENTS,
  finished,
  deferred,
  log,
]);
export type RunReport = z.infer<typeof runReportSchema>;
export type ReportOf<Type extends RunReport['type']> = Extract<RunReport, { type: Type }>;

/** The edit that takes deferred hosts out of the inventory, and the names of their Nodes. */
export const deferralSchema = z.object({
  patch: z.string(),
  masked: z.boolean(),
  checksum: z.string(),
  nodes: z.array(z.string()),
});
export type Deferral = z.infer<typeof deferralSchema>;

export const moveSchema = z.object({
  host: z.string(),
  move: z.enum(['join', 'leave']),
  happened: z.boolean(),
});
export type Move = z.infer<typeof moveSchema>;

/** One way in which a host that moves is, or is not, in the cluster. */
export const moveFactSchema = factSchema.extend({
  move: moveSchema.shape.move,
  /** Null where only a look at the cluster can tell. */
  is: presenceSchema.nullable(),
  /** `untouched`: no step that could change it has run. */
  basis: z.enum(['untouched', 'proven', 'stated', 'unknown']),
});
export type MoveFact = z.infer<typeof moveFactSchema>;

export const statedFactSchema = factSchema.extend({ move: moveSchema.shape.move });
export type StatedFact = z.infer<typeof statedFactSchema>;

const ending = {
  /** A move has happened when all of it has. */
  moves: z.array(moveSchema),
  facts: z.array(moveFactSchema).optional(),
  /** The revision that the ending stored; null where it stored none. */
  inventoryRevision: z.number().nullable(),
  /** The stored inventory had changed since the plan was made, and was left alone. */
  inventoryKept: z.boolean(),
  /** The tag that an upgrade moved the cluster to. */
  kubespray: z.string().optional(),
  /** What the controller's files still need in order to equal the outcome. */
  controllerEdit: z.object({ patch: z.string(), masked: z.boolean() }),
};

export const draftKindSchema = z.enum(['follow-up', 'backout']);
export type DraftKind = z.infer<typeof draftKindSchema>;

/** A report once it is judged and its output is set aside, or something that the server did. */
export const runEventSchema = z.discriminatedUnion('type', [
  ...PLAIN_EVENTS,
  finished.omit({ output: true }).extend({ verdict: stepVerdictSchema, hasOutput: z.boolean() }),
  deferred.extend({ deferral: deferralSchema }),
  log.omit({ text: true }),
  event('started', {
    offline: z.boolean(),
    secondPerson: z.boolean(),
    breakGlassReason: z.string().optional(),
    /** The reason of a freeze during which an offline run began. */
    freeze: z.string().optional(),
  }),
  event('runner-joined', { label: z.string() }),
  event('runner-ousted', { label: z.string() }),
  event('closed', ending),
  /** With `afterWave` it was stopped between two waves, as asked. */
  event('abandoned', { ...ending, reason: z.string(), afterWave: z.number().optional() }),
  event('drafted', { kind: draftKindSchema, changeId: z.string(), number: z.number() }),
]);
export type RunEvent = z.infer<typeof runEventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

export const runSourceSchema = z.enum(['browser', 'runner', 'journal']);
export type RunSource = z.infer<typeof runSourceSchema>;

/** An event as the server holds it. */
export const recordedEventSchema = z.object({
  sequence: z.number(),
  source: runSourceSchema,
  actor: z.object({ id: z.string(), name: z.string() }),
  event: runEventSchema,
});
export type RecordedEvent = z.infer<typeof recordedEventSchema>;

/** A journal is JSON Lines: this, then a report on each line. */
export const journalHeaderSchema = z.object({
  journal: z.literal('quorate-run'),
  formatVersion: z.literal(1),
  digest: z.string().max(200),
});
export type JournalHeader = z.infer<typeof journalHeaderSchema>;

export const stepStateSchema = z.enum([
  ...stepVerdictSchema.shape.state.options,
  'pending',
  'running',
  'interrupted',
  'overridden',
  'skipped',
]);
export type StepState = z.infer<typeof stepStateSchema>;

export const stepProgressSchema = z.object({
  /** What is to be run now: the plan's step, less the hosts that are deferred or have finished. */
  step: stepSchema,
  /** As printed in the runbook; null for the edit that a deferral adds. */
  number: z.number().nullable(),
  state: stepStateSchema,
  /** The step is a hold point or the point of no return, and nobody has said go. */
  awaitsGo: z.boolean(),
  attempts: z.number(),
  /** Of the last attempt. Without a `step-started`, it began when the step's turn came. */
  startedAt: z.string().optional(),
  endedAt: z.string().optional(),
  verdict: stepVerdictSchema.optional(),
  /** The hosts to which this attempt is narrowed. */
  only: z.array(z.string()).optional(),
});
export type StepProgress = z.infer<typeof stepProgressSchema>;

export const runStatusSchema = z.enum(['running', 'paused', 'closed', 'abandoned']);

export const runProgressSchema = z.object({
  status: runStatusSchema,
  steps: z.array(stepProgressSchema),
  /** The index of the first unfinished step; null when there is none. */
  current: z.number().nullable(),
  deferred: z.array(z.string()),
  stopAfterWave: z.number().optional(),
  /** What the controller's inventory must be now. */
  inventoryChecksum: z.string(),
});
export type RunProgress = z.infer<typeof runProgressSchema>;

/** A way to run a step again. */
export const retrySchema = z.object({
  step: z.string(),
  /** Absent where the whole step must be repeated. */
  only: z.array(z.string()).optional(),
  /** Why it is narrowed, or why not. */
  why: z.string(),
  /** It changes etcd's membership or removes a host: look at the cluster before repeating it. */
  lookFirst: z.boolean(),
});
export type Retry = z.infer<typeof retrySchema>;

/** How long steps took in a cluster's earlier runs, newest first, by the kind of work. */
export type Durations = Record<string, { minutes: number; hosts: number }[]>;
