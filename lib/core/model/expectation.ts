import * as z from 'zod';

/** A host and the address that stands for it; null where the inventory does not tell. */
const addressedSchema = z.object({
  host: z.string(),
  address: z.string().nullable(),
  mayBeUnstarted: z.boolean().optional(),
});
export type Addressed = z.infer<typeof addressedSchema>;

/** What a check's output must show, as data. */
export const expectationSchema = z.discriminatedUnion('type', [
  z
    .object({ type: z.literal('etcd-members'), members: z.array(addressedSchema) })
    .describe('`etcdctl member list`: exactly these members, by peer address, all started'),
  z
    .object({
      type: z.literal('etcd-health'),
      members: z.array(addressedSchema),
      down: z.array(addressedSchema).optional(),
    })
    .describe('`etcdctl endpoint health`: each of these is healthy, and any other is in `down`'),
  z
    .object({
      type: z.literal('nodes'),
      ready: z.array(z.string()),
      absent: z.array(z.string()),
      mayBeCordoned: z.array(z.string()).optional(),
      others: z.array(z.string()).optional(),
      version: z.string().optional(),
    })
    .describe(
      '`kubectl get nodes`: these are Ready and schedulable, and those are not listed. With `others`, no further Node is',
    ),
  z
    .object({
      type: z.literal('text'),
      includes: z.array(z.string()),
      excludes: z.array(z.string()),
      noOtherUrl: z.boolean().optional(),
    })
    .describe(
      'Each of `includes` is in the output as a whole word or address, and none of `excludes`',
    ),
  z
    .object({ type: z.literal('last-line'), line: z.string() })
    .describe('The command’s output ends in this line only if all that it tested held'),
  z
    .object({ type: z.literal('empty') })
    .describe('The command prints nothing but the line `end of output`'),
  z
    .object({ type: z.literal('ansible-version'), from: z.string(), below: z.string() })
    .describe('`ansible --version`: ansible-core is at least `from` and below `below`'),
  z
    .object({ type: z.literal('read-by-person') })
    .describe('A read-only command of the author’s own: only a person can judge it'),
]);
export type Expectation = z.infer<typeof expectationSchema>;

/** Printed after a check whose pass rests on something being absent, which a cut-off paste would fake. */
export const END_OF_OUTPUT = 'end of output';

export function provesAnAbsence(expectation: Expectation): boolean {
  if (expectation.type === 'nodes') return expectation.absent.length > 0 || !!expectation.others;
  if (expectation.type === 'text')
    return expectation.excludes.length > 0 || !!expectation.noOtherUrl;
  return expectation.type === 'empty';
}

export const checkResultSchema = z.object({
  outcome: z.enum(['pass', 'fail', 'cannot-tell']),
  /** One sentence. */
  summary: z.string(),
  /** What differs from the expectation, or could not be seen. Empty on a pass. */
  differences: z.array(z.object({ subject: z.string(), expected: z.string(), found: z.string() })),
  /** All that a machine can tell is right, and a person must check the rest. */
  needsReading: z.boolean().optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;
export type Difference = CheckResult['differences'][number];
