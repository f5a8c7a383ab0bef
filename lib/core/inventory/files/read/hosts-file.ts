import { InputError, type Inventory, type SourceFile } from '../../../model';
import { countTogether } from '../limits';
import { extensionOf, YAML_EXTENSIONS } from '../paths';
import { YamlDocument } from '../yaml/document';
import { InventoryBuilder } from './builder';
import { encodingWarnings, isVaultFile, refuseBinary } from './file-checks';
import { readIni } from './ini';
import type { IniOutline } from './ini-outline';
import { reconcile, type Structure } from './reconcile';
import { isSavedList, readSavedList, type SavedListOutline } from './saved-list';
import { readYamlInventory, type YamlOutline } from './yaml-inventory';

/** Where everything stands in the file, for the editor. */
export type Outline = IniOutline | YamlOutline | SavedListOutline;

export interface HostsFile extends Structure {
  format: Inventory['format'];
  outline: Outline;
}

function cannotList({ path }: SourceFile, what: string): InputError {
  const cause = `${what}. Save its hosts with "ansible-inventory -i ${path} --list > inventory.json" and import that file`;
  return new InputError({ file: path, cause });
}

/** Judges by the first line that says anything. */
export function sniffFormat(text: string): Inventory['format'] {
  const first = /^[ \t]*([^\s#;].{0,1000})/m.exec(text)?.[1] ?? '';
  if (first.startsWith('{')) return 'json';
  return /^(?:---|%YAML|- |(?:"[^"]*"|'[^']*'|[^#=[]+) *:(?:\s|$))/.test(first) ? 'yaml' : 'ini';
}

function readStructured(file: SourceFile, builder: InventoryBuilder): Outline {
  const document = new YamlDocument(file.text, file.path);
  const { root } = document;
  const isList = root.kind === 'mapping' && isSavedList(document, root);
  if (!isList && !YAML_EXTENSIONS.includes(extensionOf(file.path))) {
    const cause = `this is YAML, but Ansible reads a file whose name ends in "${extensionOf(file.path)}" as INI: rename it to end in .yml`;
    throw document.error(root, cause);
  }
  if (root.kind !== 'mapping' || root.entries.length === 0) {
    throw document.error(root, 'a YAML inventory is a mapping of groups, such as "all:"');
  }
  const plugin = document.entries(root).get('plugin');
  if (plugin && document.value(plugin.value)) {
    throw cannotList(file, 'this configures an inventory plugin, which Quorate never runs');
  }
  const outline = (isList ? readSavedList : readYamlInventory)(document, root, builder);
  for (const warning of document.warnings) builder.warnings.push(warning);
  return outline;
}

const readings = new WeakMap<SourceFile, HostsFile>();

/** Parses a file once, however many inventories share it. `earlier` is the file it was edited from. */
export function readHostsFile(file: SourceFile, earlier?: SourceFile): HostsFile {
  const reading =
    readings.get(file) ??
    countTogether(() => parse(file, earlier && readings.get(earlier)?.outline));
  readings.set(file, reading);
  return reading;
}

function parse(file: SourceFile, earlier: Outline | undefined): HostsFile {
  refuseBinary(file);
  if (isVaultFile(file)) throw cannotList(file, 'the hosts file is encrypted with Vault');
  if (/^#! ?\//.test(file.text))
    throw cannotList(file, 'this is a script, which Quorate never runs');
  if (extensionOf(file.path) === '.toml') throw cannotList(file, 'Quorate does not read TOML');

  const builder = new InventoryBuilder(file.path);
  // Ansible tries YAML and then INI, and no text that begins like one reads well as the other.
  const isIni = sniffFormat(file.text) === 'ini';
  builder.warnings.push(...encodingWarnings(file, isIni ? 'ini' : 'yaml'));
  const outline = isIni
    ? readIni(file, builder, earlier?.kind === 'ini' ? earlier : undefined)
    : readStructured(file, builder);
  if (builder.hosts.size === 0)
    builder.warnings.push({ file: file.path, cause: 'no host is listed here' });
  const format = outline.kind === 'ini' ? 'ini' : outline.document.isJson ? 'json' : 'yaml';
  return { ...reconcile(builder), format, outline };
}
