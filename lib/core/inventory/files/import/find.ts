import { InputError, type RawFile } from '../../../model';
import { decodeFile } from '../encoding';
import { countTogether } from '../limits';
import { baseName, compareText, folderOf, isClutter, isNeverImported } from '../paths';
import { readHostsFile, type HostsFile } from '../read/hosts-file';
import { ROLE_OF_GROUP } from '../role-groups';

export interface InventoryCandidate {
  hostsFile: string;
  /** Absent where the file cannot be read; selecting it then gives the reason. */
  hostCount?: number;
}

export interface FoundInventories {
  /** Those with hosts come first. */
  candidates: InventoryCandidate[];
  /** The files under `credentials/` and `artifacts/`, which are never imported. */
  skipped: string[];
}

const NOT_A_HOSTS_FILE =
  /(?:^|\/)(?:(?:group_vars|host_vars|molecule|\.[^/]+)\/|\.[^/]*$|ansible\.cfg$)|~$|\.(?:md|rst|adoc|html|j2|jinja2?|tpl|tmpl|tftpl|tf|tfvars|tfstate|py|sh|rb|go|[jt]s|log|bak|orig|retry|patch|diff|png|jpe?g|pdf|gz|zip)$/i;
const NAMED_LIKE_ONE = /hosts|inventory/i;
const ROLE_NAMES = [...ROLE_OF_GROUP.keys()].filter((name) => name !== 'etcd').join('|');
const NAMES_A_ROLE = new RegExp(`\\[(?:${ROLE_NAMES})[\\]:]|\\b(?:${ROLE_NAMES})["']?:`);
const SHAPED_LIKE_ONE = /^[ \t]*\[[\w:-]+\]|^[ \t]+(?:hosts|children):|"(?:hosts|children)":/m;

/** Whether a path could be a hosts file at all, so that other files need not be opened. */
export function mayBeHostsFile(path: string): boolean {
  return !NOT_A_HOSTS_FILE.test(path) && !isNeverImported(path) && !isClutter(path);
}

/** A repository may hold other inventories than those of Kubespray clusters. */
export function namesKubesprayRole(raw: RawFile): boolean {
  return new RegExp(ROLE_NAMES).test(decodeFile(raw).text);
}

function tryReading(raw: RawFile): HostsFile | undefined {
  try {
    return readHostsFile(decodeFile(raw));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function candidateFrom(raw: RawFile, read: HostsFile | undefined): InventoryCandidate {
  return read ? { hostsFile: raw.path, hostCount: read.hosts.size } : { hostsFile: raw.path };
}

/** Almost any text reads as an INI list of hosts, so reading well is not enough. */
function judge(raw: RawFile, hasVariablesBeside: boolean): InventoryCandidate[] {
  const { text } = decodeFile(raw);
  const isNamed = NAMED_LIKE_ONE.test(baseName(raw.path));
  const namesRole = NAMES_A_ROLE.test(text);
  const isPlaybook = /^- /m.test(text);
  if (isPlaybook || !SHAPED_LIKE_ONE.test(text)) return [];
  if (!namesRole && !isNamed && !hasVariablesBeside) return [];

  const read = tryReading(raw);
  if (!read) return isNamed || (namesRole && hasVariablesBeside) ? [candidateFrom(raw, read)] : [];
  const hasRoles = [...ROLE_OF_GROUP.keys()].some((group) => read.groups.has(group));
  const hasHosts = [...read.hosts.keys()].some((host) => !host.includes('='));
  return hasRoles || hasHosts ? [candidateFrom(raw, read)] : [];
}

function search(files: readonly RawFile[]): FoundInventories {
  const skipped = files.map(({ path }) => path).filter(isNeverImported);
  const withVariables = new Set(
    files.map(({ path }) => /^((?:.*\/)?)(?:group|host)_vars(?:\/|$)/.exec(path)?.[1]),
  );
  const possible = files.filter(({ path }) => mayBeHostsFile(path));
  let candidates = possible.flatMap((raw) => judge(raw, withVariables.has(folderOf(raw.path))));
  if (candidates.length === 0) {
    // What was plainly meant as the inventory gets its own error, not "none found".
    const named = possible.filter(({ path }) => /^(?:hosts|inventory)\b/i.test(baseName(path)));
    const lone = files.length === 1 && skipped.length === 0 ? files : possible;
    const meant = lone.length === 1 ? lone : named;
    candidates = meant.map((raw) => candidateFrom(raw, tryReading(raw)));
  }
  candidates.sort(
    (a, b) => Number(!a.hostCount) - Number(!b.hostCount) || compareText(a.hostsFile, b.hostsFile),
  );
  return { candidates, skipped };
}

/** The hosts files among the files of a folder or a whole repository. Past the limits, no more are read. */
export function findInventories(files: readonly RawFile[]): FoundInventories {
  return countTogether(() => search(files));
}
