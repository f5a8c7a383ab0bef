import { InputError, type Inventory, type SourceFile, type ValueMap } from '../../../model';
import { readVariableFile, variableFilesByOwner } from '../read/variable-files';
import { YamlDocument } from '../yaml/document';
import type { Habit } from './habits';
import { YamlEditor } from './yaml-editor';

function byHost(files: readonly SourceFile[]): Map<string, SourceFile[][]> {
  return variableFilesByOwner(files, 'host_vars', () => false);
}

/** Every file under `host_vars/` that is named after the host, whether Ansible loads it or not. */
export function hostVarsFiles(inventory: Inventory, host: string): SourceFile[] {
  return byHost(inventory.source.files).get(host)?.flat() ?? [];
}

export function setVariables(file: SourceFile, vars: ValueMap): SourceFile {
  const editor = new YamlEditor(file, new YamlDocument(file.text, file.path));
  for (const [name, value] of vars) editor.set(editor.root, name, value);
  return editor.result();
}

/** An inventory's files, while an edit adds to, changes and deletes those in `host_vars/`. */
export class HostFiles {
  readonly byPath: Map<string, SourceFile>;
  private readonly owned: Map<string, SourceFile[][]>;

  constructor(files: readonly SourceFile[]) {
    this.byPath = new Map(files.map((file) => [file.path, file]));
    this.owned = byHost(files);
  }

  remove(host: string): void {
    for (const { path } of this.owned.get(host)?.flat() ?? []) this.byPath.delete(path);
    this.owned.delete(host);
  }

  restore(host: string, files: readonly SourceFile[]): void {
    if (files.length === 0) return;
    const owned = byHost(files).get(host) ?? [];
    if (owned.flat().length !== files.length) {
      throw new InputError({ cause: `only files under host_vars/${host} can come with ${host}` });
    }
    this.remove(host);
    this.owned.set(host, owned);
    for (const file of files) this.byPath.set(file.path, file);
  }

  /** Changes the variables that the host's files set already, and returns the others. */
  update(host: string, vars: ValueMap): ValueMap {
    const others = new Map(vars);
    for (const file of this.readable(host)) {
      const { variables } = readVariableFile(file).parsed;
      const present = new Map([...vars].filter(([name]) => variables.has(name)));
      if (present.size > 0) this.byPath.set(file.path, setVariables(file, present));
      for (const name of present.keys()) others.delete(name);
    }
    return others;
  }

  /** False where Ansible loads only encrypted files for the host. */
  canAppend(host: string): boolean {
    return !this.owned.has(host) || this.readable(host).length > 0;
  }

  append(host: string, vars: ValueMap, habit: Habit): void {
    if (vars.size === 0) return;
    const file = setVariables(this.readable(host)[0] ?? habit.newFile(host), vars);
    this.byPath.set(file.path, file);
  }

  private readable(host: string): SourceFile[] {
    const loaded = (this.owned.get(host)?.[0] ?? []).map(({ path }) => this.byPath.get(path)!);
    return loaded.filter((file) => !readVariableFile(file).parsed.encrypted);
  }
}
