import * as z from 'zod';

export const MIRROR_DIGEST = /^sha256:[\da-f]{64}$/;

export const bundleQuerySchema = z.object({
  /** `include` also packs any new secret that the plan writes into the inventory. */
  secrets: z.enum(['withhold', 'include']).default('withhold'),
  /** `allow` gives an unsigned draft where the server will not sign. */
  unapproved: z.enum(['refuse', 'allow']).default('refuse'),
  /** If given, the export is refused unless this is still the newest revision. */
  revision: z.string().optional(),
  /** What `quorate mirror prepare` printed. The signature then covers that mirror too. */
  mirror: z
    .string()
    .regex(MIRROR_DIGEST, 'A mirror’s digest is sha256: and 64 hex digits.')
    .optional(),
});
export type BundleQuery = z.infer<typeof bundleQuerySchema>;
