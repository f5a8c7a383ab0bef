import type { Definition, SourceLocation, Value, VariableTable } from '../../../model';
import { withoutMisplacedValue } from '../../secrets/known-variables';
import type { YamlDocument } from '../yaml/document';
import { followAlias, type Entry, type MappingNode, type YamlNode } from '../yaml/nodes';
import { NO_VARIABLES, type InventoryBuilder, type Listing } from './builder';

/** One place where a group is named. */
export interface GroupSite {
  group: string;
  parent?: string;
  /** The mapping that holds `entry`. */
  within: MappingNode;
  entry: Entry;
}

export interface YamlListing extends Listing {
  site: GroupSite;
  /** Absent for `hosts: name`. */
  entry?: Entry;
}

export interface YamlOutline {
  kind: 'yaml';
  document: YamlDocument;
  sites: GroupSite[];
  listings: YamlListing[];
}

const SECTIONS = ['hosts', 'children', 'vars'];

export function definitionsOf(document: YamlDocument, node: MappingNode): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (const [name, { key, value }] of document.entries(node)) {
    const at = { file: document.file, line: key.line };
    definitions.set(name, { value: document.value(value, node.tag === '!unsafe'), at });
  }
  return definitions;
}

/** Python's falsiness: Ansible takes any such value as "no variables". */
export function isEmptyValue(value: Value): boolean {
  return !value || (Array.isArray(value) && value.length === 0);
}

class YamlReader {
  readonly outline: YamlOutline;

  constructor(
    private readonly document: YamlDocument,
    private readonly builder: InventoryBuilder,
  ) {
    this.outline = { kind: 'yaml', document, sites: [], listings: [] };
  }

  readGroups(within: MappingNode, parent?: string): void {
    for (const entry of this.document.entries(within).values()) {
      const group = withoutMisplacedValue(this.nameOf(entry.key, 'group'));
      const at = this.placeOf(entry.key);
      const body = followAlias(entry.value);
      if (body.kind === 'mapping' || this.document.value(body) === null) {
        const site = { group, parent, within, entry };
        this.outline.sites.push(site);
        this.builder.addGroup(group, at);
        if (body.kind === 'mapping') this.readSections(site, body);
      } else if (parent && !this.builder.groups.has(group)) {
        throw this.document.error(
          entry.key,
          `the group ${group} must hold hosts, children or vars`,
        );
      } else this.warn(entry.key, `Ansible skips ${group}, which is not laid out as a group`);
      if (parent) this.builder.addChild(parent, group, at);
    }
  }

  private readSections(site: GroupSite, body: MappingNode): void {
    for (const [name, { key, value }] of this.document.entries(body)) {
      const section = followAlias(value);
      if (!SECTIONS.includes(name)) {
        this.warn(
          key,
          `Ansible skips ${withoutMisplacedValue(name)} in ${site.group}: a group takes hosts, children, vars`,
        );
      } else if (section.kind !== 'mapping') this.readLoneName(site, name, section);
      else if (name === 'children') this.readGroups(section, site.group);
      else if (name === 'hosts') this.readHosts(site, section);
      else {
        for (const [variable, definition] of definitionsOf(this.document, section)) {
          this.builder.setVariable(site.group, variable, definition);
        }
      }
    }
  }

  /** `hosts: node1` stands for a mapping with that one key. */
  private readLoneName(site: GroupSite, section: string, node: YamlNode): void {
    const name = this.document.value(node);
    if (name === null) return;
    if (typeof name !== 'string' || name === '') {
      const cause = `${section} of ${site.group} must be a mapping: write each as "name:", with no dash`;
      throw this.document.error(node, cause);
    }
    const at = this.placeOf(node);
    if (/\s/.test(name)) this.warn(node, `Ansible reads this as one name: end each with a colon`);
    if (section === 'hosts') this.list(site, name, NO_VARIABLES, at);
    else if (section === 'children')
      this.builder.addChild(site.group, withoutMisplacedValue(name), at);
    else this.builder.setVariable(site.group, withoutMisplacedValue(name), { value: null, at });
  }

  private readHosts(site: GroupSite, hosts: MappingNode): void {
    for (const entry of this.document.entries(hosts).values()) {
      const pattern = this.nameOf(entry.key, 'host');
      const body = followAlias(entry.value);
      if (body.kind !== 'mapping' && !isEmptyValue(this.document.value(body))) {
        throw this.document.error(
          body,
          `the variables of ${withoutMisplacedValue(pattern)} must be "key: value" lines`,
        );
      }
      const vars = body.kind === 'mapping' ? definitionsOf(this.document, body) : NO_VARIABLES;
      this.list(site, pattern, vars, this.placeOf(entry.key), entry);
    }
  }

  private list(
    site: GroupSite,
    pattern: string,
    vars: VariableTable,
    at: SourceLocation,
    entry?: Entry,
  ): void {
    const hosts = this.builder.addHosts(site.group, pattern, vars, at);
    this.outline.listings.push({ group: site.group, pattern, hosts, vars, site, entry });
  }

  private nameOf(key: YamlNode, what: string): string {
    const name = this.document.value(key);
    if (typeof name === 'string' && name !== '') return name;
    throw this.document.error(
      key,
      `YAML does not read this ${what} name as text: put it in quotes`,
    );
  }

  private placeOf(node: YamlNode): SourceLocation {
    return { file: this.document.file, line: node.line };
  }

  private warn(node: YamlNode, cause: string): void {
    this.builder.warnings.push({ ...this.placeOf(node), cause });
  }
}

export function readYamlInventory(
  document: YamlDocument,
  root: MappingNode,
  builder: InventoryBuilder,
): YamlOutline {
  const reader = new YamlReader(document, builder);
  reader.readGroups(root);
  return reader.outline;
}
