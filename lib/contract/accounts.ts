import { z } from 'zod';
import { instantSchema, lineSchema, personSchema } from './common';

export const USER_ROLES = ['viewer', 'author', 'reviewer', 'admin'] as const;
export const userRoleSchema = z.enum(USER_ROLES);
export type UserRole = z.infer<typeof userRoleSchema>;

export const userSchema = personSchema.extend({ email: z.string(), role: userRoleSchema });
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
export const newUserSchema = setupSchema.extend({ role: userRoleSchema });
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
