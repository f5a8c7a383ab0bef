import * as z from 'zod';

export const bundleQuerySchema = z.object({
  /** `include` also packs any new secret that the plan writes into the inventory. */
  secrets: z.enum(['withhold', 'include']).default('withhold'),
  /** `allow` gives an unsigned draft where the server will not sign. */
  unapproved: z.enum(['refuse', 'allow']).default('refuse'),
  /** If given, the export is refused unless this is still the newest revision. */
  revision: z.string().optional(),
});
export type BundleQuery = z.infer<typeof bundleQuerySchema>;
