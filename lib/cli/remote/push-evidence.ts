import { openAsBlob, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod';
import { problemSchema } from '@/lib/contract/common';
import { print, printJson, printWarnings } from '../output';
import { onDisk, unreadable } from '../read-files';
import { blaming, dashboardAt, UPLOAD_SECONDS, type Destination } from './dashboard';
import { clusterNamed, listClusters } from './find-cluster';

const addedSchema = z.looseObject({
  read: z.array(z.looseObject({ label: z.string() })),
  warnings: z.array(problemSchema).default([]),
  status: z.looseObject({ headline: z.string() }),
});

/** A file is as old as its modification time. A pipe has no age of its own. */
async function evidenceIn(file: string): Promise<{ text: Blob; query: URLSearchParams }> {
  if (file === '-')
    return { text: new Blob([await buffer(process.stdin)]), query: new URLSearchParams() };
  const stat = onDisk(file, () => statSync(file));
  const query = new URLSearchParams({ source: basename(file) });
  try {
    if (!stat.isFile()) return { text: new Blob([await readFile(file)]), query };
    query.set('at', new Date(Math.min(stat.mtimeMs, Date.now())).toISOString());
    return { text: await openAsBlob(file), query };
  } catch (error) {
    throw unreadable(file, error);
  }
}

export async function pushEvidence(
  files: string[],
  options: Destination & { cluster: string },
): Promise<void> {
  const uploads = [];
  for (const file of files) uploads.push({ file, ...(await evidenceIn(file)) });
  const dashboard = dashboardAt(options);
  const cluster = clusterNamed(await listClusters(dashboard), options.cluster);
  const added = [];
  for (const { file, text, query } of uploads) {
    const call = { text, timeoutSeconds: UPLOAD_SECONDS };
    const reply = await dashboard
      .ask('POST', `/clusters/${cluster.id}/evidence?${query}`, addedSchema, call)
      .catch(blaming(file));
    printWarnings(reply.warnings);
    if (!options.json) print([`${file}: ${reply.read.map(({ label }) => label).join('; ')}`]);
    added.push({ file, ...reply });
  }
  const { status } = added.at(-1)!;
  if (!options.json) print([`${cluster.name}: ${status.headline}`]);
  else
    printJson({
      cluster: cluster.name,
      status,
      files: added.map(({ file, read }) => ({ file, read })),
    });
}
