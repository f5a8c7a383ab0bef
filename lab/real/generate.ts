import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { readRecords } from './record';
import { labRuns, standings, withTables } from './report';

/** The text that each generated file should have. */
export async function generatedFiles(): Promise<Map<string, string>> {
  const all = standings(readRecords());
  const files = new Map([
    ['docs/proof.md', withTables(readFileSync('docs/proof.md', 'utf8'), all)],
    ['lib/core/operations/lab-runs/runs.json', JSON.stringify(labRuns(all))],
  ]);
  for (const [filepath, text] of files)
    files.set(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
  return files;
}

export async function writeGeneratedFiles(): Promise<void> {
  for (const [path, text] of await generatedFiles()) writeFileSync(path, text);
}
