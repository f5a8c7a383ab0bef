// A draft is the editor's fields as typed. Any text is accepted, so that saving never fails on it.
import * as z from 'zod';
import {
  boardNotesSchema,
  clusterStateSchema,
  expectationSchema,
  ROLES,
  STEP_NOTE_LABELS,
  type StepNote,
} from '@/lib/core/model';

const text = z.string().default('');
/** Tells an operation or a step from its neighbours; problems name it as their `field`. */
const key = z.string().min(1).max(300);

const addresses = {
  /** Becomes `ip`, and `ansible_host` too unless `sshHost` is given. */
  address: text,
  sshHost: text,
};
const newHosts = {
  /** A host whose roles, groups, labels and taints they take. */
  like: text,
  /** Without them: those of `like`, or else worker. */
  roles: z.array(z.enum(ROLES)).optional(),
  position: z.enum(['first', 'last']).default('last'),
  /** Separated by commas or spaces. */
  groups: text,
  /** `key=value`, separated by commas, spaces or lines. */
  labels: text,
  /** `key=value:Effect`, separated likewise. */
  taints: text,
  /** A YAML mapping. */
  vars: text,
};

/** An Ansible host pattern. */
const hosts = text;

export const draftOperationSchema = z.discriminatedUnion('type', [
  z.strictObject({ key, type: z.literal('add'), host: text, ...addresses, ...newHosts }),
  z.strictObject({ key, type: z.literal('add-list'), list: text, ...newHosts }),
  z.strictObject({ key, type: z.literal('remove'), host: text }),
  z.strictObject({
    key,
    type: z.literal('replace'),
    host: text,
    with: text,
    ...addresses,
    order: z.enum(['auto', 'add-first', 'remove-first']).default('auto'),
    vars: text,
  }),
  /** Moves a host to the front of the control plane and etcd groups. */
  z.strictObject({ key, type: z.literal('reorder'), host: text }),
  z.strictObject({
    key,
    type: z.literal('maintain'),
    hosts,
    run: text,
    manual: text,
    reboot: z.union([z.boolean(), z.literal('if-required')]).default(false),
  }),
  z.strictObject({ key, type: z.literal('repair'), host: text }),
  z.strictObject({
    key,
    type: z.literal('roles'),
    host: text,
    roles: z.array(z.enum(ROLES)).default([]),
  }),
  /** Labels and taints are as kubectl takes them: a `-` at the end drops one. */
  z.strictObject({ key, type: z.literal('label'), hosts, labels: text, taints: text }),
  z.strictObject({
    key,
    type: z.literal('upgrade'),
    kubeVersion: text,
    kubespray: text,
    hosts,
    from: text,
  }),
  z.strictObject({
    key,
    type: z.literal('renew'),
    hosts: z.string().default('kube_control_plane'),
  }),
  z.strictObject({ key, type: z.literal('recover'), from: text, snapshot: text }),
]);
export type DraftOperation = z.infer<typeof draftOperationSchema>;
export type DraftOperationOf<Type> = Extract<DraftOperation, { type: Type }>;

const hook = { run: text, on: text };
export const draftWavesSchema = z.strictObject({
  /** A number of hosts, or a share such as `25%`. */
  size: text,
  by: text,
  /** Groups, separated by commas or spaces. */
  apart: text,
  gate: z.strictObject({ ...hook, wait: text }).prefault({}),
  before: z.strictObject(hook).prefault({}),
  after: z.strictObject(hook).prefault({}),
});
export type DraftWaves = z.infer<typeof draftWavesSchema>;

const NOTES = Object.keys(STEP_NOTE_LABELS) as StepNote[];
const notes = z.partialRecord(z.enum(NOTES), z.string()).optional();

/** Only what the author changed in a generated step. `was` is the command that `run` was made from. */
const stepEditSchema = z.partialRecord(z.enum(['run', 'was', 'on', 'title', ...NOTES]), z.string());
export type DraftStepEdit = z.infer<typeof stepEditSchema>;

export const draftStepSchema = z.discriminatedUnion('type', [
  z.strictObject({
    key,
    type: z.literal('generated'),
    id: z.string(),
    title: text,
    edit: stepEditSchema.optional(),
  }),
  z.strictObject({
    key,
    type: z.literal('run'),
    run: text,
    on: text,
    title: text,
    notes,
    /** For a command that only reads: what its output must show. */
    expect: expectationSchema.optional(),
  }),
  z.strictObject({
    key,
    type: z.literal('hosts'),
    hosts: text,
    /** The inventory revision that `hosts` was made from. The edit is carried over to later ones. */
    base: z.number().int().min(1).max(1_000_000).optional(),
  }),
  z.strictObject({ key, type: z.literal('manual'), title: text, notes }),
]);
export type DraftStep = z.infer<typeof draftStepSchema>;
export type DraftStepOf<Type> = Extract<DraftStep, { type: Type }>;

export const draftSchema = z.strictObject({
  title: text,
  description: text,
  /** Wall-clock times such as `2027-03-06T22:00`, in `timeZone`. */
  window: z.strictObject({ start: text, end: text, timeZone: text }).prefault({}),
  /** Notes for the change board, printed on the runbook. */
  board: z.partialRecord(boardNotesSchema.keyType, z.string()).default({}),
  unreachable: z.array(z.string()).default([]),
  /** How an unfinished change left the cluster. */
  state: clusterStateSchema.optional(),
  operations: z.array(draftOperationSchema).default([]),
  waves: draftWavesSchema.prefault({}),
  /** Null leaves the steps to the planner. */
  steps: z.array(draftStepSchema).nullable().default(null),
  /** The check's `generatedOrder` when `steps` was written, so that they follow the operations. */
  stepsWrittenFor: z.array(z.string()).optional(),
  /** Minutes, by a generated step's `id` or an own step's `key`. */
  estimates: z.record(z.string(), z.number()).default({}),
  preview: z.boolean().default(false),
});
export type Draft = z.infer<typeof draftSchema>;
export type DraftInput = z.input<typeof draftSchema>;

export const savedDraftSchema = z.object({ version: z.number(), draft: draftSchema });
export type SavedDraft = z.infer<typeof savedDraftSchema>;

export const draftSaveSchema = z.strictObject({
  /** The version that was edited. The save is refused if another has been saved since. */
  version: z.number().int(),
  /** Names the editor, so that a save whose reply was lost does not conflict with the next. */
  writer: z.string().min(8).max(100).optional(),
  draft: draftSchema,
});
export type DraftSave = z.infer<typeof draftSaveSchema>;

export const draftFixSchema = z.object({
  /** The `id` of the finding that it fixes. */
  finding: z.string(),
  label: z.string(),
  /** The draft's fields that it replaces. */
  edit: z.object({
    operations: z.array(draftOperationSchema).optional(),
    steps: z.array(draftStepSchema).nullable().optional(),
    stepsWrittenFor: z.array(z.string()).optional(),
  }),
});
export type DraftFix = z.infer<typeof draftFixSchema>;

export const draftFixesSchema = z.object({ version: z.number(), fixes: z.array(draftFixSchema) });
export type DraftFixes = z.infer<typeof draftFixesSchema>;
