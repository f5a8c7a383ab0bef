import { InputError, type Inventory, type SourceFile, type VariableEdit } from '../../../model';
import { splitLines } from '../encoding';
import { readInventory } from '../read';
import { setVariables } from './host-files';

type EditOf<Op extends VariableEdit['op']> = Extract<VariableEdit, { op: Op }>;
type Files = Map<string, SourceFile>;

function setGroupVariables(
  inventory: Inventory,
  files: Files,
  { group, vars }: EditOf<'set-group-vars'>,
): void {
  const loaded = inventory.groupVarFiles.get(group) ?? [];
  const readable = loaded.filter(({ encrypted }) => !encrypted);
  const folder = `group_vars/${group}/`;
  const isFolder = loaded.some(({ path }) => path.startsWith(folder));
  if (loaded.length > 0 && readable.length === 0 && !isFolder) {
    const cause = `it is encrypted whole, so nothing can be set for ${group}. Move it into a folder ${folder}`;
    throw new InputError({ file: loaded[0]!.path, cause });
  }
  const newPath = isFolder ? `${folder}${group}.yml` : `group_vars/${group}.yml`;
  for (const [name, value] of vars) {
    const setting = readable.findLast(({ variables }) => variables.has(name));
    const path = (setting ?? readable[0])?.path ?? newPath;
    const file = files.get(path) ?? { path, text: '', encoding: 'utf-8' };
    files.set(path, setVariables(file, new Map([[name, value]])));
  }
}

function setVersion(files: Files, { name, at, version }: EditOf<'set-version'>): void {
  const assignment = new RegExp(
    `(\\b${name}["']?\\s*[:=]\\s*(?:&\\S+\\s+)?["']*)v?\\d+\\.\\d+\\.\\d+`,
  );
  const file = files.get(at.file);
  const lines = file ? splitLines(file.text) : [];
  const index = (at.line ?? 1) - 1;
  if (!file || !assignment.test(lines[index] ?? '')) {
    const cause = `${name} is not written here as a plain version, so it cannot be changed. Write it as one`;
    throw new InputError({ ...at, cause });
  }
  lines[index] = lines[index]!.replace(assignment, `$1${version}`);
  files.set(file.path, { ...file, text: lines.join('') });
}

export function editVariables(inventory: Inventory, edit: VariableEdit): Inventory {
  const files: Files = new Map(inventory.source.files.map((file) => [file.path, file]));
  if (edit.op === 'set-version') setVersion(files, edit);
  else setGroupVariables(inventory, files, edit);
  return readInventory({ ...inventory.source, files: [...files.values()] });
}
