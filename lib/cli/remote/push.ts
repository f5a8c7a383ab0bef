import { openAsBlob, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod';
import { problemSchema } from '@/lib/contract/common';
import { encodeFile } from '@/lib/core/inventory';
import { InputError } from '@/lib/core/model';
import { print, printJson, printWarnings } from '../output';
import { loadInventory, onDisk, unreadable } from '../read-files';
import { Dashboard, parseAddress, Refused } from './dashboard';
import { findCluster, type RemoteCluster } from './find-cluster';

export interface PushOptions {
  server: string;
  cluster: string;
  tokenFile?: string;
  json?: boolean;
}

const UPLOAD_SECONDS = 1_800;
const UNUSABLE_INPUT = 422;

async function connect(options: PushOptions): Promise<[Dashboard, RemoteCluster]> {
  const { origin, pathname } = parseAddress(options.server);
  const address = origin + pathname.replace(/(?:\/api\/v1)?\/*$/, '');
  const dashboard = new Dashboard(address, options.tokenFile);
  return [dashboard, await findCluster(dashboard, options.cluster)];
}

/** What the server cannot use is the file's fault, and exits 2 as it does offline. */
function blaming(file: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Refused) || error.status !== UNUSABLE_INPUT) throw error;
    throw new InputError(error.problems.map((problem) => ({ file, ...problem })));
  };
}

const revisionSchema = z.object({
  number: z.number(),
  checksum: z.string(),
  hostCount: z.number(),
});

/** Only what Ansible reads is sent, so `credentials/` and `artifacts/` never leave the machine. */
export async function pushInventory(path: string, options: PushOptions): Promise<void> {
  const { inventory, warnings } = loadInventory(path);
  printWarnings(warnings);
  const [dashboard, cluster] = await connect(options);
  const files = inventory.source.files.map((file) => ({
    path: file.path,
    base64: Buffer.from(encodeFile(file)).toString('base64'),
  }));
  const json = { upload: { files, hostsFile: inventory.source.hostsFile } };
  const call = { json, timeoutSeconds: UPLOAD_SECONDS };
  const { number, checksum, hostCount } = await dashboard
    .ask('POST', `/clusters/${cluster.id}/revisions`, revisionSchema, call)
    .catch(blaming(path));
  const changed = number !== cluster.revision;
  if (options.json) printJson({ cluster: cluster.name, revision: number, changed, checksum });
  else if (changed)
    print([`${cluster.name} is now at revision ${number}, with ${hostCount} hosts.`]);
  else print([`No file differs, so ${cluster.name} stays at revision ${number}.`]);
}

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

export async function pushEvidence(files: string[], options: PushOptions): Promise<void> {
  const uploads = [];
  for (const file of files) uploads.push({ file, ...(await evidenceIn(file)) });
  const [dashboard, cluster] = await connect(options);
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
