import { z } from 'zod';
import { idSchema, instantSchema, lineSchema, personSchema } from './common';
import { tokenScopeSchema } from './tokens';

export const USER_ROLES = ['viewer', 'author', 'reviewer', 'admin'] as const;
export const userRoleSchema = z.enum(USER_ROLES);
export type UserRole = z.infer<typeof userRoleSchema>;

export const grantSchema = z.object({ clusterId: idSchema, role: userRoleSchema });
export type Grant = z.infer<typeof grantSchema>;

export const userSchema = personSchema.extend({
  email: z.string(),
  /** The role on all clusters, if there is one. */
  role: userRoleSchema.nullable(),
  grants: z.array(grantSchema).optional(),
  /** Set where the caller came with an API token. */
  token: z
    .object({
      id: z.string(),
      name: z.string(),
      scopes: z.array(tokenScopeSchema),
      clusterId: z.string().nullable(),
    })
    .optional(),
});
export type User = z.infer<typeof userSchema>;

export const SHORTEST_PASSWORD = 10;
const newPasswordSchema = z
  .string()
  .min(SHORTEST_PASSWORD, `a password needs at least ${SHORTEST_PASSWORD} characters`)
  .max(128, 'a password can have at most 128 characters');
const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('this is not an email address'));

export const setupSchema = z.strictObject({
  name: lineSchema('a name', 100),
  email: emailSchema,
  password: newPasswordSchema,
});
const grantsSchema = z
  .array(grantSchema)
  .max(1000)
  .refine(
    (grants) => new Set(grants.map(({ clusterId }) => clusterId)).size === grants.length,
    'a cluster can be listed only once',
  );
const accessShape = { role: userRoleSchema.nullable(), grants: grantsSchema.optional() };
export const newUserSchema = setupSchema.extend(accessShape);
export type NewUser = z.infer<typeof newUserSchema>;

export const signInSchema = z.strictObject({ email: emailSchema, password: z.string().max(128) });
export type Credentials = z.infer<typeof signInSchema>;

export const passwordChangeSchema = z.strictObject({
  currentPassword: z.string().max(128),
  newPassword: newPasswordSchema,
});
export type PasswordChange = z.infer<typeof passwordChangeSchema>;

export const DEMO_ROLES = ['author', 'reviewer', 'admin'] as const;
export type DemoRole = (typeof DEMO_ROLES)[number];

export const auditEventSchema = z.object({
  id: z.string(),
  at: instantSchema,
  actor: personSchema.nullable(),
  action: z.string(),
  cluster: z.object({ id: z.string(), name: z.string() }).nullable(),
  change: z.object({ id: z.string(), number: z.number() }).nullable(),
  detail: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
});
export type AuditEvent = z.infer<typeof auditEventSchema>;
