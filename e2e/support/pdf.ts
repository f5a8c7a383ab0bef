import { execFileSync, spawnSync } from 'node:child_process';

/** Arguments for `skip`. In CI the program must be there. */
export const WITHOUT_POPPLER = [
  Boolean(spawnSync('pdftotext', ['-v']).error) && !process.env.CI,
  'Reading PDFs needs pdftotext (Debian: poppler-utils).',
] as const;

/** The text of each page. */
export function pagesOf(pdf: Buffer): string[] {
  const text = execFileSync('pdftotext', ['-layout', '-', '-'], { input: pdf, encoding: 'utf8' });
  return text.split('\f').slice(0, -1);
}
