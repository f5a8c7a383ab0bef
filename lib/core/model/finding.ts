import * as z from 'zod';

export const severitySchema = z.enum(['block', 'acknowledge', 'note']);
export type Severity = z.infer<typeof severitySchema>;

export const verdictSchema = z.enum(['ready', 'needs-acknowledgement', 'blocked']);
export type Verdict = z.infer<typeof verdictSchema>;

/** The fix as data, where an edit of a command or of the draft can make it. */
export const remedySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('pass-variables'), vars: z.record(z.string(), z.boolean()) }),
  z.object({ type: z.enum(['pass-become', 'pass-inventory', 'leave-out-hosts']) }),
  z.object({
    type: z.literal('run-playbook'),
    playbook: z.string().optional(),
    unlimited: z.boolean().optional(),
  }),
  z.object({ type: z.literal('rename-host'), from: z.string(), to: z.string() }),
  z.object({ type: z.literal('gather-facts'), playbooks: z.array(z.string()) }),
  z.object({ type: z.literal('copy-variables'), names: z.array(z.string()) }),
]);
export type Remedy = z.infer<typeof remedySchema>;

export const findingSchema = z.object({
  /** Taken from the content, so an acknowledgement lapses when the finding changes. */
  id: z.string(),
  rule: z.string(),
  severity: severitySchema,
  message: z.string(),
  fix: z.string(),
  remedy: remedySchema.optional(),
  hosts: z.array(z.string()).optional(),
  /** The `id` of the step at fault. */
  step: z.string().optional(),
  at: z.object({ file: z.string(), line: z.number().optional() }).optional(),
  /** A key for each thing that is wrong, where the wording moves with hosts, counts or times. */
  faults: z.array(z.string()).optional(),
  /** These inventory files cause it on every plan, so it is acknowledged until one of them changes. */
  files: z.array(z.string()).optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const ruleOutcomeSchema = z.object({
  rule: z.string(),
  outcome: z.enum(['passed', 'finding', 'not-applicable']),
});
export type RuleOutcome = z.infer<typeof ruleOutcomeSchema>;

export interface Judgement {
  verdict: Verdict;
  /** Most severe first. */
  findings: Finding[];
  rules: RuleOutcome[];
}
