import { InputError, type Inventory, type InventorySource, type SourceFile } from '../../../model';
import { readRunSettings } from '../../profile/read';
import { countTogether, limitError, LIMITS, MAX_BYTES } from '../limits';
import { readHostsFile } from './hosts-file';
import { misspeltWarning, readVariableFolder } from './variable-files';

export function hostsFileOf(source: InventorySource): SourceFile {
  const file = source.files.find(({ path }) => path === source.hostsFile);
  if (file) return file;
  throw new InputError({ file: source.hostsFile, cause: 'the hosts file is not among the files' });
}

/** Reads an inventory as ansible-core 2.19 does. Throws InputError where it cannot be used. */
export function readInventory(source: InventorySource): Inventory {
  const { files } = source;
  const at = { file: source.hostsFile };
  if (files.length > LIMITS.files) throw limitError('files', at);
  const size = files.reduce((total, { text }) => total + text.length, 0);
  if (size > MAX_BYTES) throw limitError('megabytes', at);
  return countTogether(() => readFiles(source));
}

function readFiles(source: InventorySource): Inventory {
  const { files } = source;
  const { format, hosts, groups, members, ...read } = readHostsFile(hostsFileOf(source));
  const warnings = [...read.warnings, ...(source.ignored ?? []).map(misspeltWarning)];
  const hasHosts = (group: string): boolean => Boolean(members.get(group)?.length);
  const groupVarFiles = readVariableFolder(files, 'group_vars', hasHosts, warnings);
  const hostVarFiles = readVariableFolder(files, 'host_vars', (host) => hosts.has(host), warnings);
  const run = readRunSettings(source, warnings);
  return { source, format, hosts, groups, members, groupVarFiles, hostVarFiles, ...run, warnings };
}
