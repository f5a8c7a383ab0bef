import type { Position, SourceFile, Value } from '../../../model';
import type { GroupSite, YamlListing, YamlOutline } from '../read/yaml-inventory';
import { ROLE_OF_GROUP } from '../role-groups';
import { followAlias, type Entry, type MappingNode } from '../yaml/nodes';
import { arrivals, remainingPatterns, type Assignments, type Changes } from './changes';
import type { Link } from './layout';
import { listingsByHost } from './listings';
import { YamlEditor, type Target } from './yaml-editor';

export class YamlWriter {
  private readonly editor: YamlEditor;

  constructor(
    file: SourceFile,
    private readonly outline: YamlOutline,
  ) {
    this.editor = new YamlEditor(file, outline.document);
  }

  rearrange(changes: Changes): SourceFile {
    for (const listing of this.outline.listings) {
      const patterns = remainingPatterns(listing, changes);
      if (patterns) this.replace(listing, patterns);
    }
    for (const link of changes.unlinked) this.unlink(link);
    for (const [group, change] of changes.lists) {
      this.addHosts(group, 'first', change.first, changes);
      this.addHosts(group, 'last', change.last, changes);
    }
    return this.editor.result();
  }

  assign(assignments: Assignments): SourceFile {
    for (const listing of this.outline.listings) {
      const vars = assignments.get(listing);
      if (!vars) continue;
      const target = this.editor.open(this.hostsOf(listing.site), listing.pattern);
      for (const [name, value] of vars) this.editor.set(target, name, value);
    }
    return this.editor.result();
  }

  private hostsOf({ within, entry }: GroupSite): Target {
    return this.editor.open(this.editor.openEntry(within, entry), 'hosts');
  }

  private replace(listing: YamlListing, patterns: string[]): void {
    const hosts = this.hostsOf(listing.site);
    if (hosts instanceof Map) {
      hosts.delete(listing.pattern);
      for (const pattern of patterns) hosts.set(pattern, null);
      return;
    }
    const entry = listing.entry!;
    const within = this.outline.document.holderOf(hosts, entry);
    const value = this.outline.document.value(entry.value);
    const copies = patterns.map((key, index) => ({
      key,
      value,
      copyOf: index === 0 || !this.mayHoldAnchor(entry) ? entry : undefined,
    }));
    // An earlier entry with the same key would come back to life.
    for (const hidden of this.outline.document.hiddenBy(entry)) {
      this.editor.replace(within, hidden, []);
    }
    this.editor.replace(within, entry, copies);
  }

  private unlink({ parent, child }: Link): void {
    const { document, sites } = this.outline;
    for (const { within, entry } of sites.filter((s) => s.group === child && s.parent === parent)) {
      const body = entry.value;
      if (body.kind === 'mapping' && body.entries.length > 0) {
        throw document.error(
          entry.key,
          `${child} is defined inside ${parent}, so the host would join ${parent} too: give it that role as well, or move ${child} out and list the hosts of ${parent} by name`,
        );
      }
      this.editor.replace(document.holderOf(within, entry), entry, []);
    }
  }

  private addHosts(group: string, position: Position, hosts: string[], changes: Changes): void {
    if (hosts.length === 0) return;
    const { document, listings } = this.outline;
    const own = listings.filter((listing) => listing.group === group);
    const neighbour = position === 'first' ? own[0] : own.at(-1);
    const target = neighbour ? this.hostsOf(neighbour.site) : this.firstHostsOf(group);
    const bare = this.bareValueLike(neighbour?.entry);
    const byHost = listingsByHost(listings, hosts);
    const items = arrivals(group, hosts, byHost, changes).map((arrival) => {
      const key = arrival.pattern;
      if (!arrival.movedFrom) return { key, value: arrival.vars.size > 0 ? arrival.vars : bare };
      const { entry, site } = arrival.movedFrom;
      const value = entry ? document.value(entry.value) : null;
      const isShared = entry && key !== arrival.movedFrom.pattern && this.mayHoldAnchor(entry);
      return { key, value, copyOf: this.hostsOf(site) === target && !isShared ? entry : undefined };
    });
    if (target instanceof Map && position === 'first') items.reverse();
    for (const item of items) this.editor.add(target, position, item);
  }

  /** The pieces of a range cannot each repeat an anchor. */
  private mayHoldAnchor({ start, end }: Entry): boolean {
    return /&\w/.test(this.outline.document.text.slice(start, end));
  }

  /** `name:` or `name: {}`. */
  private bareValueLike(neighbour: Entry | undefined): Value {
    const node = neighbour?.value;
    const usesBraces = node?.kind === 'mapping' && node.entries.length === 0;
    return usesBraces || this.outline.document.isJson ? new Map() : null;
  }

  /** Where a group that lists no host yet gets its first. */
  private firstHostsOf(group: string): Target {
    const { document, sites } = this.outline;
    const bodyOf = ({ entry }: GroupSite): MappingNode | undefined => {
      const body = followAlias(entry.value);
      return body.kind === 'mapping' && body.entries.length > 0 ? body : undefined;
    };
    const hasHostsKey = (site: GroupSite): boolean => {
      const body = bodyOf(site);
      return body !== undefined && document.entries(body).has('hosts');
    };
    const named = sites.filter((site) => site.group === group);
    const site = named.find(hasHostsKey) ?? named.find(bodyOf) ?? named[0];
    if (site) return this.hostsOf(site);

    const { editor } = this;
    const isFlat = sites.some((each) => !each.parent && each.group !== 'all');
    const rolesUnderAll = sites.some(
      (each) => each.parent === 'all' && ROLE_OF_GROUP.has(each.group),
    );
    const atTop = group === 'all' || (isFlat && !rolesUnderAll);
    const siblings = atTop ? editor.root : editor.open(editor.open(editor.root, 'all'), 'children');
    return editor.open(editor.open(siblings, group), 'hosts');
  }
}
