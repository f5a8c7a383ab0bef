import type { SourceFile } from '../../../model';
import { nodeAt, type SavedListOutline } from '../read/saved-list';
import type { Assignments, Changes, ListChange } from './changes';
import { YamlEditor, type Target } from './yaml-editor';

export class SavedListWriter {
  private readonly editor: YamlEditor;

  constructor(
    file: SourceFile,
    private readonly outline: SavedListOutline,
  ) {
    this.editor = new YamlEditor(file, outline.document);
  }

  rearrange(changes: Changes): SourceFile {
    const { document, listings } = this.outline;
    for (const { group, pattern, list, item } of listings) {
      if (changes.lists.get(group)?.taken.has(pattern)) this.editor.replace(list, item, []);
    }
    for (const { parent, child } of changes.unlinked) {
      const list = nodeAt(document, parent, 'children');
      if (list?.kind !== 'sequence') continue;
      const items = list.items.filter((item) => document.value(item) === child);
      for (const item of items) this.editor.replace(list, item, []);
    }
    for (const [group, change] of changes.lists) this.addHosts(group, change);
    this.replaceVariables(changes);
    return this.editor.result();
  }

  assign(assignments: Assignments): SourceFile {
    for (const [{ pattern }, vars] of assignments) {
      const target = this.editor.open(this.hostVariables(), pattern);
      for (const [name, value] of vars) this.editor.set(target, name, value);
    }
    return this.editor.result();
  }

  private hostVariables(): Target {
    return this.editor.open(this.editor.open(this.editor.root, '_meta'), 'hostvars');
  }

  private addHosts(group: string, change: ListChange): void {
    const { document } = this.outline;
    const list = nodeAt(document, group, 'hosts') ?? nodeAt(document, group);
    if (list?.kind !== 'sequence') {
      const target = this.editor.open(this.editor.root, group);
      return this.editor.set(target, 'hosts', [...change.first, ...change.last]);
    }
    for (const position of ['first', 'last'] as const) {
      for (const key of change[position]) this.editor.add(list, position, { key, value: null });
    }
  }

  private replaceVariables({ removed, inline }: Changes): void {
    const { document } = this.outline;
    const known = nodeAt(document, '_meta', 'hostvars');
    if (known?.kind === 'mapping') {
      for (const entry of known.entries) {
        const host = document.keyOf(entry);
        if (removed.has(host) || inline.has(host)) this.editor.replace(known, entry, []);
      }
    }
    for (const [key, { vars }] of inline) {
      if (vars.size > 0) this.editor.add(this.hostVariables(), 'last', { key, value: vars });
    }
  }
}
