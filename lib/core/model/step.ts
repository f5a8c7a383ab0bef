// The descriptions here are published, in docs/plan-format.md and the JSON Schema.
import * as z from 'zod';
import { expectationSchema } from './expectation';
import { factSchema, membershipSchema } from './host-state';
import { ROLES } from './roles';
import { waveSchema } from './waves';

const text = (description: string): z.ZodString => z.string().describe(description);
const names = z.array(z.string());

const hostListSchema = z
  .object({ count: z.number(), names })
  .describe('Long numbered runs are folded into Ansible ranges such as `w[001:900]`');
export type HostList = z.infer<typeof hostListSchema>;

export const placeSchema = z.discriminatedUnion('on', [
  z
    .object({ on: z.literal('controller') })
    .describe('The Ansible controller, in the root of the Kubespray checkout'),
  z
    .object({ on: z.literal('hosts'), hosts: names })
    .describe('As root on each of these hosts, one after another'),
  z.object({ on: z.literal('person') }).describe('No machine: a person does it'),
]);
export type Place = z.infer<typeof placeSchema>;

const phaseSchema = z.enum(['pre-check', 'change', 'post-check']);
export type Phase = z.infer<typeof phaseSchema>;

const effectsSchema = z.object({
  touches: hostListSchema,
  delegates: names.describe('Hosts outside `touches` on which tasks run by delegation'),
  restarts: names,
  plays: z.array(z.object({ name: z.string(), pattern: z.string(), hosts: hostListSchema })),
});
export type Effects = z.infer<typeof effectsSchema>;

const hostsByRoleSchema = z.partialRecord(z.enum(ROLES), names);
export type HostsByRole = z.infer<typeof hostsByRoleSchema>;

export const playbookSchema = z.enum([
  'boilerplate',
  'facts',
  'cluster',
  'scale',
  'upgrade',
  'remove-node',
  'reset',
  'recover',
]);
export type Playbook = z.infer<typeof playbookSchema>;

export const stepActionSchema = z.discriminatedUnion('type', [
  z
    .object({ type: z.literal('playbook'), playbook: playbookSchema })
    .describe('Runs one of Kubespray’s playbooks'),
  z
    .object({ type: z.enum(['join', 'leave']), what: membershipSchema, hosts: names })
    .describe('Adds or removes their Nodes or etcd members'),
  z
    .object({
      type: z.enum([
        'drain',
        'cordon',
        'uncordon',
        'label',
        'taint',
        'wipe',
        'reboot',
        'power-off',
      ]),
      hosts: names,
    })
    .describe('Does that to these hosts'),
  z
    .object({ type: z.literal('edit'), document: z.string() })
    .describe('Edits a file or a ConfigMap that holds addresses'),
  z.object({ type: z.enum(['snapshot', 'move-leader', 'restore']) }).describe('Does that in etcd'),
  z.object({ type: z.literal('unknown') }).describe('Does something that could not be checked'),
]);
export type StepAction = z.infer<typeof stepActionSchema>;

/** `as` is the Node's name, or the member's peer address. */
const verifiedSchema = factSchema.extend({ as: z.string().nullable() });
export type Verified = z.infer<typeof verifiedSchema>;

export const undoSchema = z.discriminatedUnion('how', [
  z
    .object({ how: z.enum(['none', 'by-hand', 'impossible', 'unstated']) })
    .describe('Nothing to undo; as `backout` says; no way back; or the author did not say'),
  z
    .object({ how: z.literal('command'), command: z.string(), on: z.string().optional() })
    .describe('This command, on that host or else on the controller'),
]);
export type Undo = z.infer<typeof undoSchema>;

const stepBase = {
  id: text('Unique in the plan, and stable while the operations that caused the step stay'),
  task: text('The kind of work, the same for like steps of the planner’s').optional(),
  title: text('One line'),
  origin: z.enum(['planner', 'author']).describe('Who wrote the step'),
  phase: phaseSchema.describe('A change stays open until its post-checks pass'),
  where: placeSchema.describe('Where it runs'),
  why: text('Why the step is there'),
  expected: text('The expected result, in words'),
  onFailure: text('What to do if it fails'),
  backout: text('How to undo it'),
  undo: undoSchema.describe('The same, as data').optional(),
  estimatedMinutes: z.number().describe('An estimate, not a measurement'),
  hold: text('Stop before this step until these criteria are met').optional(),
  waitMinutes: z
    .number()
    .describe('How long a runner repeats this check before it fails')
    .optional(),
  optional: z.boolean().describe('The step may be skipped').optional(),
  wave: waveSchema
    .describe('The hosts that are out of service together, counted from 1')
    .optional(),
  actions: z.array(stepActionSchema).describe('What it does, as simulated').optional(),
  verifies: z
    .array(verifiedSchema)
    .describe('What a pass proves of the hosts that join or leave')
    .optional(),
  effects: effectsSchema
    .describe('Hosts touched, delegates, restarts and plays, as simulated from the command')
    .optional(),
  joins: hostsByRoleSchema.describe('The hosts that take on each role, as simulated').optional(),
  leaves: hostsByRoleSchema.describe('The hosts that give up each role, as simulated').optional(),
};

export const stepSchema = z.discriminatedUnion('kind', [
  z
    .object({
      ...stepBase,
      kind: z.literal('inventory'),
      patch: text('A unified diff, relative to the folder of the hosts file'),
      masked: z
        .boolean()
        .describe('`patch` hides secrets or stands for another encoding, so it does not apply'),
      groups: z.record(z.string(), names).describe('Each group’s hosts after the edit, in order'),
      checksum: text('Of the whole inventory after the edit'),
    })
    .describe('Edits the inventory'),
  z
    .object({
      ...stepBase,
      kind: z.literal('playbook'),
      argv: names.describe('The program and its arguments, to run with no shell'),
      command: text('`argv`, quoted for a POSIX shell'),
    })
    .describe('Runs one of Kubespray’s playbooks'),
  z
    .object({ ...stepBase, kind: z.literal('command'), command: text('Shell text') })
    .describe('Changes something'),
  z
    .object({
      ...stepBase,
      kind: z.literal('check'),
      command: text('Shell text'),
      expectation: expectationSchema.describe('What the output must show'),
    })
    .describe('Only reads, and is judged by machine'),
  z.object({ ...stepBase, kind: z.literal('manual') }).describe('A person acts or decides'),
]);
export type Step = z.infer<typeof stepSchema>;
