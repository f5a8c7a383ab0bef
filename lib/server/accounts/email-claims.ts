// Which address an identity provider vouches for. Okta says so only at its user-info endpoint.
// Entra ID says `xms_edov` in place of `email_verified`, and may give only `preferred_username`.
import * as z from 'zod';

const addressSchema = z.string().trim().toLowerCase().includes('@').optional().catch(undefined);

/** Providers write these as booleans, numbers or text. Whatever else is said counts as no. */
const flagSchema = z
  .unknown()
  .transform((said) => (said === null ? undefined : /^(true|1)$/i.test(String(said))))
  .optional();

export const claimsSchema = z.object({
  sub: z.string().min(1),
  email: addressSchema,
  preferred_username: addressSchema,
  email_verified: flagSchema,
  xms_edov: flagSchema,
});
export type Claims = z.infer<typeof claimsSchema>;

export type Vouching = { email: string } | { email: null; why: string };

/** Most providers let people choose their user name, so `email_verified` is never about that. */
function verifiedIn(claims: Claims): string | undefined {
  if (claims.xms_edov) return claims.email ?? claims.preferred_username;
  return claims.email_verified ? claims.email : undefined;
}

/** `sources` are the ID token's claims, then those of the user-info endpoint. */
export function vouchedEmail(sources: Claims[], trustEmail: boolean): Vouching {
  if (sources.some((claims) => [claims.email_verified, claims.xms_edov].includes(false))) {
    return { email: null, why: 'The provider says that the address is not verified' };
  }
  const first = (read: (claims: Claims) => string | undefined): string | undefined =>
    sources.map(read).find(Boolean);
  const verified = first(verifiedIn);
  const given = first((one) => one.email) ?? first((one) => one.preferred_username);
  const email = verified ?? (trustEmail ? given : undefined);
  if (email) return { email };
  const why = given
    ? 'The provider sends neither email_verified nor xms_edov for the address. Add one, or see QUORATE_OIDC_TRUST_EMAIL'
    : 'The provider sends no email address';
  return { email: null, why };
}
