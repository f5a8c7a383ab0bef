// The launcher passes these to the web app through the environment. They are read on first use,
// so that building needs no database and no secret.

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Start Quorate with \`quorate serve\`.`);
  return value;
}

export const databaseUrl = (): string => required('DATABASE_URL');
export const serverSecret = (): string => required('QUORATE_SECRET');
export const isDemo = (): boolean => process.env.QUORATE_DEMO === '1';

/** The address that people use, where a proxy stands in front. */
export function publicUrl(): URL | null {
  return process.env.QUORATE_URL ? new URL(process.env.QUORATE_URL) : null;
}

/** Whoever opens the dashboard may then not be the person who started it. */
export function isReachableByOthers(): boolean {
  return process.env.QUORATE_OFF_LOOPBACK === '1' || publicUrl() !== null;
}

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string | undefined;
  /** What the sign-in button calls the provider. */
  name: string;
  /** For providers that own every address they give out, and do not say that it is verified. */
  trustEmail: boolean;
}

export function oidcSettings(): OidcSettings | null {
  const { env } = process;
  if (!env.QUORATE_OIDC_ISSUER || isDemo()) return null;
  return {
    issuer: env.QUORATE_OIDC_ISSUER.replace(/\/+$/, ''),
    clientId: required('QUORATE_OIDC_CLIENT_ID'),
    clientSecret: env.QUORATE_OIDC_CLIENT_SECRET || undefined,
    name: env.QUORATE_OIDC_NAME || 'single sign-on',
    trustEmail: env.QUORATE_OIDC_TRUST_EMAIL === '1',
  };
}

/** Carries the page's address to its layouts, which Next does not tell. */
export const PAGE_HEADER = 'x-quorate-page';
