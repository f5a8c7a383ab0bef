// What a change can ask for. Each has a folder of its own in `operations/`.
import * as z from 'zod';
import { groupNameSchema, hostNameSchema, varsSchema } from './names';
import { ROLES } from './roles';
import { shellTextSchema } from './waves';

const rolesSchema = z.array(z.enum(ROLES)).min(1, 'at least one role is needed');
const patternSchema = z.string().trim().min(1, 'a host pattern is needed').max(100_000);
const versionSchema = z.string().regex(/^v?\d+\.\d+\.\d+$/, 'give all three numbers, as in 1.34.3');

const addSchema = z
  .strictObject({
    /** One name, or an Ansible range such as `gpu[01:20]` whose addresses count up from `vars`. */
    host: z.union([hostNameSchema, z.string().regex(/^\w[\w.-]*\[\w+:\w+(:\d+)?\][\w.-]*$/)]),
    roles: rolesSchema.optional(),
    /** It takes that host's roles, groups, labels and taints. */
    like: hostNameSchema.optional(),
    groups: z.array(groupNameSchema).optional(),
    vars: varsSchema.optional(),
    position: z.enum(['first', 'last']).optional(),
  })
  .refine(({ roles, like }) => roles ?? like, {
    path: ['roles'],
    error: 'give its roles, or a host that it is like',
  });

const replaceSchema = z.strictObject({
  host: hostNameSchema,
  with: hostNameSchema,
  vars: varsSchema.optional(),
  order: z.enum(['add-first', 'remove-first']).optional(),
});

const maintainSchema = z
  .strictObject({
    hosts: patternSchema,
    /** Run as root on each host, once it is drained. */
    run: shellTextSchema.optional(),
    /** What a person does to each host, once it is drained. */
    manual: z.string().trim().min(1).max(150).optional(),
    reboot: z
      .union([z.boolean(), z.literal('if-required')], 'it must be true, false or if-required')
      .optional(),
  })
  .refine(({ run, manual, reboot }) => run ?? manual ?? reboot, 'give run, manual or reboot');

// Kubernetes' own rules for a label's key and value.
const NAME = '[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?';
const KEY = `(?:[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?/)?${NAME}`;
const EFFECT = '(?:NoSchedule|PreferNoSchedule|NoExecute)';
const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

const labelSchema = z
  .strictObject({
    hosts: patternSchema,
    /** Null drops the label. */
    labels: z
      .record(
        z.string().regex(whole(KEY), 'this cannot be the key of a label'),
        z
          .string()
          .regex(whole(`${NAME}|`), 'this cannot be the value of a label')
          .nullable(),
      )
      .optional(),
    /** As kubectl takes them: a `-` at the end drops the taint. */
    taints: z
      .array(
        z
          .string()
          .regex(
            whole(`${KEY}(?:=(?:${NAME})?)?:${EFFECT}-?`),
            'write it as key=value:NoSchedule, or as key:NoSchedule- to drop it',
          ),
      )
      .optional(),
  })
  .refine(
    ({ labels = {}, taints = [] }) => Object.keys(labels).length + taints.length > 0,
    'give labels or taints',
  );

const upgradeSchema = z.strictObject({
  kubeVersion: versionSchema,
  /** Only where the tag moves too. */
  kubespray: z.string().trim().min(1).optional(),
  /** To finish an upgrade whose control planes are done: the workers that are left. */
  hosts: patternSchema.optional(),
  /** To take up an upgrade that has edited the inventory already: the version that it started from. */
  from: versionSchema.optional(),
});

const recoverSchema = z.strictObject({
  from: hostNameSchema,
  /** A file on that host. Without it, etcd restarts from the host's own data. */
  snapshot: z
    .string()
    .regex(/^\/[^\p{Cc}]*$/u, 'give the full path of the file on that host')
    .optional(),
});

export const OPERATION_SCHEMAS = {
  add: z.strictObject({ add: addSchema }),
  remove: z.strictObject({ remove: z.strictObject({ host: hostNameSchema }) }),
  replace: z.strictObject({ replace: replaceSchema }),
  reorder: z.strictObject({ reorder: z.strictObject({ first: hostNameSchema }) }),
  repair: z.strictObject({ repair: z.strictObject({ host: hostNameSchema }) }),
  maintain: z.strictObject({ maintain: maintainSchema }),
  roles: z.strictObject({ roles: z.strictObject({ host: hostNameSchema, roles: rolesSchema }) }),
  label: z.strictObject({ label: labelSchema }),
  upgrade: z.strictObject({ upgrade: upgradeSchema }),
  renew: z.strictObject({ renew: z.strictObject({ hosts: patternSchema }) }),
  recover: z.strictObject({ recover: recoverSchema }),
};
export const operationSchema = z.union(Object.values(OPERATION_SCHEMAS));
export type Operation = z.infer<typeof operationSchema>;

export type OperationName = keyof typeof OPERATION_SCHEMAS;
/** What stands under an operation's name. */
export type Asked<Name extends OperationName> = Extract<Operation, Record<Name, unknown>>[Name];
