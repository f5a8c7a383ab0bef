import * as z from 'zod';
import { expectationSchema } from './expectation';
import { clusterStateSchema } from './host-state';
import { hostNameSchema } from './names';
import { operationSchema } from './operations';
import { wavesSchema } from './waves';

const titleSchema = z
  .string()
  .normalize('NFC')
  // A title is one line of plain text, wherever it was pasted from.
  .overwrite((text) => text.replace(/\u001b\[[\d;]*m/g, '').replace(/\p{Cc}+/gu, ' '))
  .trim()
  .min(1, 'a title is needed')
  .max(200);

/** What an author may say of a step of their own, by the label that it is printed under. */
export const STEP_NOTE_LABELS = {
  why: 'Why',
  expected: 'Expected',
  onFailure: 'If it fails',
  backout: 'Backout',
  hold: 'Go on only if',
} as const;
export type StepNote = keyof typeof STEP_NOTE_LABELS;

const noteSchema = z.string().trim().min(1).max(2000).optional();
const STEP_NOTES = {
  why: noteSchema,
  expected: noteSchema,
  onFailure: noteSchema,
  backout: noteSchema,
  hold: noteSchema,
};
export type StepNotes = Partial<Record<StepNote, string>>;

const commandSchema = z.string().trim().min(1, 'a command is needed');

/** What an author changes in one of the planner's steps. All else stays as generated. */
export const generatedStepEditSchema = z.strictObject({
  run: commandSchema.optional(),
  /** The generated command that `run` was made from, so that the edit follows when that changes. */
  was: z.string().optional(),
  on: hostNameSchema.optional(),
  title: titleSchema.optional(),
  ...STEP_NOTES,
});
export type GeneratedStepEdit = z.infer<typeof generatedStepEditSchema>;

export const STEP_ENTRY_SCHEMAS = {
  /** One of the planner's steps, by its `id`. */
  generated: z.strictObject({ generated: z.string(), edit: generatedStepEditSchema.optional() }),
  /** Shell text. `on` names the host where it runs; the default is the Ansible controller. */
  run: z.strictObject({
    run: commandSchema,
    on: hostNameSchema.optional(),
    title: titleSchema.optional(),
    /** For a command that only reads: what its output must show. */
    expect: expectationSchema.optional(),
    ...STEP_NOTES,
  }),
  /** The path of the hosts file in force from here on, relative to the change file. */
  inventory: z.strictObject({ inventory: z.string().min(1) }),
  /** The text of the hosts file in force from here on. */
  hosts: z.strictObject({ hosts: z.string() }),
  manual: z.strictObject({ manual: titleSchema, ...STEP_NOTES }),
};
export const stepEntrySchema = z.union(Object.values(STEP_ENTRY_SCHEMAS));
export type StepEntry = z.infer<typeof stepEntrySchema>;

/** Instants, with the IANA zone in which the window was booked. */
export const windowSchema = z.strictObject({
  start: z.iso.datetime({ offset: true }),
  end: z.iso.datetime({ offset: true }),
  timeZone: z.string().min(1),
});
export type ChangeWindow = z.infer<typeof windowSchema>;

/** What a change board asks for and only the author knows, by the label that it is printed under. */
export const BOARD_NOTES = {
  costOfNotDoing: 'Cost of not doing it',
  implementer: 'Implementer',
  verifier: 'Verifier',
  workloadOwners: 'Workload owners',
  escalation: 'Escalation contacts',
  notify: 'Who is told, and when',
  controller: 'Ansible controller',
  snapshotLocation: 'Off-host snapshot location',
  lastRestoreTest: 'Last restore test',
  rehearsal: 'Rehearsal',
  soak: 'Soak time',
} as const;
export type BoardNote = keyof typeof BOARD_NOTES;

export const boardNotesSchema = z.partialRecord(
  z.enum(Object.keys(BOARD_NOTES) as BoardNote[]),
  z.string().trim().max(1000),
);

export const changeSchema = z.strictObject({
  title: titleSchema,
  description: z.string().max(20_000).optional(),
  window: windowSchema.optional(),
  board: boardNotesSchema.optional(),
  /** Hosts that the author states are down. */
  unreachable: z.array(hostNameSchema).optional(),
  state: clusterStateSchema.optional(),
  operations: z.array(operationSchema).optional(),
  waves: wavesSchema.optional(),
  /** With `operations`, this list stands in for the planner's own order. */
  steps: z.array(stepEntrySchema).optional(),
  /** The planner's steps when `steps` was written. Those that come or go later are followed. */
  stepsWrittenFor: z.array(z.string()).optional(),
  /** Minutes by step `id`, in place of the built-in estimates. */
  estimates: z.record(z.string(), z.number().int().min(0).max(10_000)).optional(),
  /** Adds an optional `--check --diff` run before the first installing playbook. */
  preview: z.boolean().optional(),
});
export type Change = z.infer<typeof changeSchema>;
