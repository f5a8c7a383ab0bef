import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Every `.prisma` file, as one text. */
export function readSchema(): string {
  return readdirSync('prisma', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.prisma'))
    .sort()
    .map((path) => readFileSync(join('prisma', path), 'utf8'))
    .join('\n');
}
