import * as z from 'zod';
import { clusterNameSchema, idSchema, instantSchema, lineSchema, personSchema } from './common';

/** Every scope also lets a token read clusters and changes. */
export const TOKEN_SCOPES = ['read', 'inventory', 'evidence', 'plan', 'run'] as const;
export const tokenScopeSchema = z.enum(TOKEN_SCOPES);
export type TokenScope = z.infer<typeof tokenScopeSchema>;

export const LONGEST_TOKEN_DAYS = 366;
const lifetime = `a token lasts from 1 to ${LONGEST_TOKEN_DAYS} days`;

export const newTokenSchema = z.strictObject({
  name: lineSchema('a name', 100),
  scopes: z.array(tokenScopeSchema).min(1, 'a token needs at least one scope'),
  /** Confines the token to one cluster. */
  clusterId: idSchema.nullable().default(null),
  expiresInDays: z.int(lifetime).min(1, lifetime).max(LONGEST_TOKEN_DAYS, lifetime).default(30),
});
export type NewToken = z.infer<typeof newTokenSchema>;

export const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  owner: personSchema,
  scopes: z.array(tokenScopeSchema),
  cluster: clusterNameSchema.nullable(),
  status: z.enum(['active', 'expired', 'revoked']),
  createdAt: instantSchema,
  expiresAt: instantSchema,
  lastUsedAt: instantSchema.nullable(),
});
export type Token = z.infer<typeof tokenSchema>;

/** `token` is shown this once; only its hash is kept. */
export const createdTokenSchema = tokenSchema.extend({ token: z.string() });
export type CreatedToken = z.infer<typeof createdTokenSchema>;
