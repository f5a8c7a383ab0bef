import { basename } from 'node:path/posix';
import type { ImportPreview, PreviewRequest, Upload } from '@/lib/contract/clusters';
import {
  compareInventories,
  findInventories,
  findRelease,
  folderOf,
  isArchive,
  keepingProfileSetting,
  pastedInventory,
  readInventory,
  selectInventory,
  settingVarsPlace,
  unpackArchive,
  type ReadExtraVars,
} from '@/lib/core/inventory';
import { InputError, type Inventory, type InventorySource, type RawFile } from '@/lib/core/model';
import { clustersIn } from '../repository/clusters-in';
import { reportProgress } from '../worker/channel';
import { inventoryInForce, loadCluster, requestFor } from './inventories';
import { reportOf } from './queries';

type Opened = Pick<ImportPreview, 'candidates' | 'skipped' | 'hostsFile'> & {
  /** None for pasted text. */
  files: RawFile[];
  select(hostsFile: string): InventorySource;
};

export function decodedFiles(files: { path: string; base64: string }[]): RawFile[] {
  return files.map(({ path, base64 }) => {
    if (/[^\w+/=\s-]/.test(base64))
      throw new InputError({ file: path, cause: 'this is not base64' });
    return { path, bytes: Buffer.from(base64, 'base64') };
  });
}

export function uploadedFiles(upload: Upload): RawFile[] {
  const raw = 'files' in upload ? decodedFiles(upload.files) : [];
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

/** An `-e` file of the profile setting: as a push names it, or in the folder that commands run in. */
function extraVarsAmong(files: RawFile[], hostsFile: string, inventoryPath: string): ReadExtraVars {
  const byPath = new Map(files.map(({ path, bytes }) => [path, bytes]));
  return (entry, storedAs) =>
    byPath.get(folderOf(hostsFile) + storedAs) ??
    byPath.get(settingVarsPlace(entry, hostsFile, inventoryPath) ?? entry);
}

/** `former` is the inventory that the upload would replace. */
function open(upload: Upload, inventoryPath = '', former?: Inventory): Opened {
  reportProgress('Reading the files');
  const files = uploadedFiles(upload);
  const withSetting = (source: InventorySource, hostsFile: string): InventorySource =>
    former
      ? keepingProfileSetting(
          source,
          former.source,
          extraVarsAmong(files, hostsFile, inventoryPath),
        )
      : source;
  if ('text' in upload) {
    const source = pasted(upload.text, inventoryPath);
    const { hostsFile } = source;
    const select = (): InventorySource => withSetting(source, hostsFile);
    return { candidates: [{ hostsFile }], skipped: [], hostsFile, files, select };
  }
  const { candidates, skipped } = findInventories(files);
  const only = candidates.length === 1 ? candidates[0] : undefined;
  const hostsFile = upload.hostsFile ?? only?.hostsFile ?? null;
  if (hostsFile === null && candidates.length === 0) {
    throw new InputError({
      cause:
        'there is no hosts file among these files. Choose the folder that holds inventory.ini or hosts.yaml.',
    });
  }
  const select = (chosen: string): InventorySource =>
    withSetting(selectInventory(files, chosen), chosen);
  return { candidates, skipped, hostsFile, files, select };
}

function chosenSource({ candidates, hostsFile, select }: Opened): InventorySource {
  if (hostsFile !== null) return select(hostsFile);
  const choices = candidates.map((candidate) => candidate.hostsFile).join(', ');
  throw new InputError({
    cause: `these files hold several inventories. Name one in hostsFile: ${choices}`,
  });
}

export function readHosts(source: InventorySource): Inventory {
  const inventory = readInventory(source);
  if (inventory.hosts.size > 0) return inventory;
  throw new InputError({
    file: source.hostsFile,
    cause: 'no host is listed here, and a cluster needs at least one',
  });
}

export function readUpload(upload: Upload, inventoryPath: string, former?: Inventory): Inventory {
  return readHosts(chosenSource(open(upload, inventoryPath, former)));
}

/** Nobody who gives a hosts file alone means to delete every variable file. */
function targetSource(opened: Opened, { source: former }: Inventory): InventorySource {
  const source = chosenSource(opened);
  if (opened.files.length > 1) return source;
  const others = former.files.filter(({ path }) => path !== former.hostsFile);
  const hosts = source.files.filter(({ path }) => path === source.hostsFile);
  return { ...former, hostsFile: source.hostsFile, files: [...hosts, ...others] };
}

export function readTarget(upload: Upload, inventoryPath: string, former: Inventory): Inventory {
  return readHosts(targetSource(open(upload, inventoryPath, former), former));
}

/** Stores nothing. An inventory that cannot be read still comes with the others to choose from. */
export async function previewImport(request: PreviewRequest): Promise<ImportPreview> {
  findRelease(request.tag, request.treatAs ?? undefined);
  const cluster = request.cluster ? await loadCluster(request.cluster) : undefined;
  const current = cluster && (await inventoryInForce(cluster));
  const opened = open(request.upload, cluster?.inventoryPath, current);
  const { candidates, skipped, hostsFile } = opened;
  const clusters = cluster ? [] : clustersIn(opened.files, candidates).map(({ found }) => found);
  const found = { candidates, skipped, hostsFile, clusters };
  if (hostsFile === null) return { ...found, problems: [], result: null };

  try {
    const inventory = readInventory(
      current && request.asTarget ? targetSource(opened, current) : chosenSource(opened),
    );
    reportProgress(`Checking ${inventory.hosts.size.toLocaleString('en')} hosts`);
    const result = {
      files: inventory.source.files.map(({ path }) => path),
      report: reportOf(requestFor(request, inventory)),
      comparison: current ? compareInventories(current, inventory, 'owner') : null,
    };
    return { ...found, problems: [], result };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...found, problems: error.problems, result: null };
  }
}
