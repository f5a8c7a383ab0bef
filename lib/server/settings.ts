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

/** Carries the page's address to its layouts, which Next does not tell. */
export const PAGE_HEADER = 'x-quorate-page';
