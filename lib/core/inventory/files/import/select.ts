import { InputError, type InventorySource, type RawFile } from '../../../model';
import { withUploadedRunFiles } from '../../profile/gather';
import { decodeFile, textFile } from '../encoding';
import { limitError, LIMITS, MAX_BYTES } from '../limits';
import {
  baseName,
  comparePaths,
  folderMarkers,
  folderOf,
  ignoredAmong,
  isNeverImported,
  isVariablesPath,
  normalisePath,
} from '../paths';
import { sniffFormat } from '../read/hosts-file';

const MOST_LINKS = 1_000;

/** In an archive or a Windows checkout, a symbolic link is a file that holds only a path. */
function linkIn({ bytes }: RawFile): string | undefined {
  if (bytes.length > 1024) return undefined;
  const text = new TextDecoder().decode(bytes);
  return /^[\w./@+-]*[./][\w./@+-]*$/.test(text) ? text : undefined;
}

/** Collects files under new paths, following links as Ansible would on disk. */
class Gatherer {
  readonly gathered: RawFile[] = [];
  /** Wanted or not. */
  readonly seen: string[] = [];
  private links = 0;
  private size = 0;

  constructor(private readonly files: readonly RawFile[]) {}

  /** Takes the file or folder at `from`, and tells whether there was one. */
  take(from: string, to: string, isWanted: (path: string) => boolean): boolean {
    const found = this.files.filter(({ path }) => path === from || path.startsWith(`${from}/`));
    for (const file of found.filter(({ path }) => !isNeverImported(path))) {
      const path = to + file.path.slice(from.length);
      this.seen.push(path);
      // `group_vars` itself may be a link.
      if (!isWanted(path) && path !== to) continue;
      const link = linkIn(file);
      if (link && this.follow(file, link, path, isWanted)) continue;
      if (!isWanted(path)) continue;
      this.size += file.bytes.length;
      if (this.size > MAX_BYTES) throw limitError('megabytes', { file: file.path });
      if (this.gathered.length >= LIMITS.files) throw limitError('files', { file: file.path });
      this.gathered.push({ path, bytes: file.bytes });
    }
    return found.length > 0;
  }

  private follow(
    file: RawFile,
    link: string,
    to: string,
    isWanted: (path: string) => boolean,
  ): boolean {
    const refuse = (cause: string): InputError => new InputError({ file: file.path, cause });
    if (++this.links > MOST_LINKS) {
      throw refuse(`links lead in a circle, or past the limit of ${MOST_LINKS} links`);
    }
    const target = link.startsWith('/') ? undefined : normalisePath(folderOf(file.path) + link);
    if (target && this.take(target, to, isWanted)) return true;
    if (!link.includes('/')) return false;
    throw refuse(
      `this is a link to ${link}, which is not among the files: import a folder that holds both`,
    );
  }
}

/** A hosts file with its `group_vars/`, `host_vars/` and run profile, and nothing else. */
export function selectInventory(files: readonly RawFile[], hostsFile: string): InventorySource {
  const name = baseName(hostsFile);
  const gatherer = new Gatherer(files);
  gatherer.take(hostsFile, name, (path) => path === name);
  if (gatherer.gathered.length === 0) {
    const cause = isNeverImported(hostsFile)
      ? 'nothing under credentials/ or artifacts/ is imported'
      : 'there is no such file';
    throw new InputError({ file: hostsFile, cause });
  }
  for (const folder of ['group_vars', 'host_vars']) {
    gatherer.take(folderOf(hostsFile) + folder, folder, isVariablesPath);
  }
  const [hosts, ...others] = new Map(gatherer.gathered.map((file) => [file.path, file])).values();
  others.push(...folderMarkers(gatherer.seen));
  others.sort((left, right) => comparePaths(left.path, right.path));
  const source = { hostsFile: name, files: [hosts!, ...others].map(decodeFile) };
  return { ...withUploadedRunFiles(source, files, hostsFile), ...ignoredAmong(gatherer.seen) };
}

const PASTED_NAMES = { ini: 'inventory.ini', yaml: 'hosts.yaml', json: 'inventory.json' };

export function pastedInventory(text: string): InventorySource {
  // Copied from a chat or a wiki, it may still have its Markdown fence.
  const bare = text.replace(/^\ufeff/, '').replace(/^```\w*[ \t]*(?:\r?\n|$)/gm, '');
  const hostsFile = PASTED_NAMES[sniffFormat(bare)];
  return { hostsFile, files: [textFile(hostsFile, bare)] };
}
