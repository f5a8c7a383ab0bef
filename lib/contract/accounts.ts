import * as z from 'zod';
import { idSchema, instantSchema, lineSchema, personSchema, versionSchema } from './common';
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

const credentialsSchema = z.strictObject({
  name: lineSchema('a name', 100),
  email: emailSchema,
  password: newPasswordSchema,
});

export const setupSchema = credentialsSchema.extend({
  /** What follows the # in the setup link, where the server prints one. */
  secret: z.string().max(200).optional(),
});
export type Setup = z.infer<typeof setupSchema>;

const grantsSchema = z
  .array(grantSchema)
  .max(1000)
  .refine(
    (grants) => new Set(grants.map(({ clusterId }) => clusterId)).size === grants.length,
    'a cluster can be listed only once',
  );
const accessShape = { role: userRoleSchema.nullable(), grants: grantsSchema.optional() };

export const newUserSchema = credentialsSchema.extend({
  ...accessShape,
  role: accessShape.role.default(null),
});
export type NewUser = z.infer<typeof newUserSchema>;

export const invitationSchema = newUserSchema.omit({ password: true });
export type Invitation = z.infer<typeof invitationSchema>;

/** What is left out stays as it is. `grants` replaces the whole list. */
export const accountChangeSchema = z
  .strictObject({ ...accessShape, active: z.boolean(), version: versionSchema })
  .partial();
export type AccountChange = z.infer<typeof accountChangeSchema>;

export const accountSchema = userSchema.omit({ token: true }).extend({
  grants: z.array(grantSchema.extend({ clusterName: z.string() })),
  /** `invited` until the person has a way to sign in, which is also so after a reset. */
  status: z.enum(['active', 'invited', 'deactivated']),
  signsInWith: z.array(z.enum(['password', 'oidc'])),
  linkExpiresAt: instantSchema.nullable(),
  version: versionSchema,
});
export type Account = z.infer<typeof accountSchema>;

/** The link is shown this once; only its hash is kept. */
export const passwordLinkSchema = z.object({
  account: accountSchema,
  url: z.string(),
  expiresAt: instantSchema,
});
export type PasswordLink = z.infer<typeof passwordLinkSchema>;

export const linkSecretSchema = z.strictObject({ secret: z.string().max(200) });
export const linkUseSchema = linkSecretSchema.extend({ password: newPasswordSchema });
export const linkHolderSchema = z.object({ name: z.string(), email: z.string() });
export type LinkHolder = z.infer<typeof linkHolderSchema>;

/** Why single sign-on failed. The sign-in page gets only the key, so a link cannot put words on it. */
export const SIGN_ON_FAILURES = {
  unreachable: 'The identity provider is not answering. Try again, or sign in with a password.',
  expired: 'That sign-in took too long, or was begun in another browser. Try again.',
  denied: 'The identity provider did not sign you in.',
  invalid:
    'The identity provider’s answer could not be verified. The server’s log has the details.',
  unverified:
    'The identity provider has not verified your email address. The server’s log has the details.',
  'no-account': 'You have no account here. Ask the admin for an invitation.',
  'other-identity': 'Your address belongs to another identity here. Ask the admin for a reset.',
  deactivated: 'This account is deactivated. Ask the admin.',
} as const;
export type SignOnFailure = keyof typeof SIGN_ON_FAILURES;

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
