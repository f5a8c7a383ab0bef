import { createReadStream, statSync } from 'node:fs';
import {
  originsOf,
  readEvidenceStream,
  refuseForeignEvidence,
  refuseStrangers,
  type EvidenceProgress,
} from '@/lib/core/evidence';
import {
  locate,
  type ClusterRequest,
  type EtcdClusterIds,
  type EvidenceRequest,
  type Observation,
} from '@/lib/core/model';
import { printWarnings } from './output';
import { onDisk, unreadable } from './read-files';

const MEGABYTE = 2 ** 20;
const SHOWS_PROGRESS_FROM = 20 * MEGABYTE;

/** A terminal gets one line that is rewritten; a log gets a line for each tenth. */
function progressPrinter(path: string, size: number): (progress: EvidenceProgress) => void {
  const { stderr } = process;
  let shown = 0;
  return ({ bytes }) => {
    const percent = Math.floor((bytes / size) * 100);
    if (size < SHOWS_PROGRESS_FROM || percent < Math.min(100, shown + (stderr.isTTY ? 1 : 10)))
      return;
    shown = percent;
    const end = stderr.isTTY && percent < 100 ? '\r' : '\n';
    stderr.write(`reading ${path}: ${percent}% of ${Math.round(size / MEGABYTE)} MB${end}`);
  };
}

async function readEvidenceFile(file: string): Promise<Observation[]> {
  const stat = onDisk(file, () => statSync(file));
  // A pipe, as from `<(ssh cp1 …)`, has no age of its own; a file dated ahead would outrank the rest.
  const now = new Date();
  const at = (stat.isFile() && stat.mtime < now ? stat.mtime : now).toISOString();
  const chunks = createReadStream(file, { highWaterMark: MEGABYTE });
  try {
    const { observations, warnings } = await readEvidenceStream(
      chunks,
      { file, at },
      progressPrinter(file, stat.size),
    );
    printWarnings(warnings);
    return observations;
  } catch (error) {
    throw unreadable(file, error);
  }
}

export interface EvidenceOptions {
  evidence?: string[];
  maxEvidenceAge?: number;
}

/** Throws InputError, naming the file, where one is not of the cluster that the inventory describes. */
export async function loadEvidence(
  { evidence: files = [], maxEvidenceAge }: EvidenceOptions,
  cluster: ClusterRequest,
): Promise<EvidenceRequest> {
  const byFile = new Map<string, Observation[]>();
  for (const file of files) byFile.set(file, await readEvidenceFile(file));
  const evidence = [...byFile.values()].flat();
  const origins = originsOf({ ...cluster, evidence });
  let ids: EtcdClusterIds = {};
  for (const [file, observations] of byFile) {
    try {
      refuseStrangers(origins, observations);
      ids = refuseForeignEvidence(observations, ids);
    } catch (error) {
      throw locate(error, { file });
    }
  }
  return { evidence, now: new Date().toISOString(), maxEvidenceAgeMinutes: maxEvidenceAge };
}
