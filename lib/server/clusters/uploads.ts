import { basename } from 'node:path/posix';
import type { ImportPreview, PreviewRequest, Upload } from '@/lib/contract/clusters';
import {
  compareInventories,
  findInventories,
  findRelease,
  isArchive,
  pastedInventory,
  readInventory,
  selectInventory,
  unpackArchive,
} from '@/lib/core/inventory';
import { InputError, type Inventory, type InventorySource, type RawFile } from '@/lib/core/model';
import { reportProgress } from '../worker/channel';
import { inventoryRequest, loadCluster, requestFor } from './inventories';
import { reportOf } from './queries';

type Opened = Pick<ImportPreview, 'candidates' | 'skipped' | 'hostsFile'> & {
  select(hostsFile: string): InventorySource;
};

function rawFiles(files: { path: string; base64: string }[]): RawFile[] {
  const raw = files.map(({ path, base64 }) => {
    if (/[^\w+/=\s-]/.test(base64))
      throw new InputError({ file: path, cause: 'this is not base64' });
    return { path, bytes: Buffer.from(base64, 'base64') };
  });
  const [only, ...others] = raw;
  return only && others.length === 0 && isArchive(only) ? unpackArchive(only) : raw;
}

/** Pasted text takes the name that it has on the controller, so that its diffs apply there. */
function pasted(text: string, inventoryPath?: string): InventorySource {
  const source = pastedInventory(text);
  // Saved `ansible-inventory` output only stands in for what the path names.
  if (!inventoryPath || source.hostsFile.endsWith('.json')) return source;
  const path = basename(inventoryPath);
  return { hostsFile: path, files: source.files.map((file) => ({ ...file, path })) };
}

function open(upload: Upload, inventoryPath?: string): Opened {
  reportProgress('Reading the files');
  if ('text' in upload) {
    const source = pasted(upload.text, inventoryPath);
    const { hostsFile } = source;
    return { candidates: [{ hostsFile }], skipped: [], hostsFile, select: () => source };
  }
  const files = rawFiles(upload.files);
  const { candidates, skipped } = findInventories(files);
  const only = candidates.length === 1 ? candidates[0] : undefined;
  const hostsFile = upload.hostsFile ?? only?.hostsFile ?? null;
  if (hostsFile === null && candidates.length === 0) {
    throw new InputError({
      cause:
        'there is no hosts file among these files. Choose the folder that holds inventory.ini or hosts.yaml.',
    });
  }
  return { candidates, skipped, hostsFile, select: (chosen) => selectInventory(files, chosen) };
}

export function readUpload(upload: Upload, inventoryPath: string): Inventory {
  const { candidates, hostsFile, select } = open(upload, inventoryPath);
  if (hostsFile !== null) return readInventory(select(hostsFile));
  const choices = candidates.map((candidate) => candidate.hostsFile).join(', ');
  throw new InputError({
    cause: `these files hold several inventories. Name one in hostsFile: ${choices}`,
  });
}

/** Stores nothing. An inventory that cannot be read still comes with the others to choose from. */
export async function previewImport(request: PreviewRequest): Promise<ImportPreview> {
  findRelease(request.tag, request.treatAs ?? undefined);
  const cluster = request.cluster ? await loadCluster(request.cluster) : undefined;
  const current = cluster && (await inventoryRequest(cluster));
  const { select, ...found } = open(request.upload, cluster?.inventoryPath);
  if (found.hostsFile === null) return { ...found, problems: [], result: null };

  try {
    const inventory = readInventory(select(found.hostsFile));
    reportProgress(`Checking ${inventory.hosts.size.toLocaleString('en')} hosts`);
    const result = {
      files: inventory.source.files.map(({ path }) => path),
      report: reportOf(requestFor(request, inventory)),
      comparison: current
        ? compareInventories(current.request.inventory, inventory, 'owner')
        : null,
    };
    return { ...found, problems: [], result };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...found, problems: error.problems, result: null };
  }
}
