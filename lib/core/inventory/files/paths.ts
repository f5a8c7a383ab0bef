import type { InventorySource, RawFile } from '../../model';

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** With its closing slash; empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** As Python's `splitext` has it: leading dots do not begin an extension. */
export function extensionOf(path: string): string {
  const name = baseName(path).replace(/^\.+/, '');
  return name.includes('.') ? name.slice(name.lastIndexOf('.')) : '';
}

/** What Ansible reads as YAML, in the order in which it looks. */
export const YAML_EXTENSIONS = ['', '.yml', '.yaml', '.json'];

export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** The order of a sorted walk, in which `a/z` comes before `a.yml`. */
export function comparePaths(left: string, right: string): number {
  return compareText(left.replaceAll('/', '\0'), right.replaceAll('/', '\0'));
}

/** Whether Ansible could load this path, which is relative to the folder of the hosts file. */
export function isVariablesPath(path: string): boolean {
  const [top, owner, ...inside] = path.split('/');
  if (top !== 'group_vars' && top !== 'host_vars') return false;
  if (!owner || owner.startsWith('.') || owner.endsWith('~')) return false;
  return inside.every((name, index) => {
    if (name.startsWith('.') || name.endsWith('~')) return false;
    const isFile = index === inside.length - 1;
    return isFile ? YAML_EXTENSIONS.includes(extensionOf(name)) : extensionOf(name) === '';
  });
}

/** Meant as variables but passed over by Ansible, as `all.YML` or Notepad's `all.yml.txt` is. */
export function hasMisspeltExtension(path: string): boolean {
  const extension = /\.(ya?ml|json)(\.txt|\s+)?$/i.exec(path)?.[0];
  if (extension === undefined || YAML_EXTENSIONS.includes(extension)) return false;
  return isVariablesPath(`${path.slice(0, -extension.length)}.yml`);
}

/** The `ignored` of a source, from all the paths in its variable folders. */
export function ignoredAmong(paths: readonly string[]): Pick<InventorySource, 'ignored'> {
  const ignored = paths.filter((path) => hasMisspeltExtension(path) && !isVariablesPath(path));
  return ignored.length > 0 ? { ignored: ignored.sort(comparePaths) } : {};
}

/**
 * A folder such as `group_vars/all/` hides `all.yml` even if Ansible loads nothing from it.
 * Sources hold no folders, so each such folder among `paths` is kept as an empty `.keep` file.
 */
export function folderMarkers(paths: readonly string[]): RawFile[] {
  const entryOf = (path: string): string => path.split('/', 2).join('/');
  const loaded = new Set(paths.filter(isVariablesPath).map(entryOf));
  const hides = (entry: string): boolean =>
    !loaded.has(entry) && YAML_EXTENSIONS.some((extension) => loaded.has(entry + extension));
  const entries = [...new Set(paths.map(entryOf))].filter(hides);
  return entries.map((entry) => ({ path: `${entry}/.keep`, bytes: new Uint8Array() }));
}

/** With forward slashes and no `.` or `..`; undefined where it climbs out of the top. */
export function normalisePath(path: string): string | undefined {
  const names: string[] = [];
  for (const name of path.split(/[/\\]/)) {
    if (name === '..' && names.pop() === undefined) return undefined;
    if (name !== '' && name !== '.' && name !== '..') names.push(name);
  }
  return names.join('/');
}

/** What tools leave in a repository, and where no inventory is kept. */
export function isClutter(path: string): boolean {
  return /(?:^|[/\\])(?:\.git|\.quorate|\.terraform|\.?venv|node_modules|site-packages|__MACOSX)(?:[/\\]|$)/.test(
    path,
  );
}

/** Where Kubespray leaves the cluster's keys and its admin kubeconfig. */
export function isNeverImported(path: string): boolean {
  return /(?:^|\/)(?:credentials|artifacts)\//.test(path.replace(/(?:group|host)_vars\/.*/, ''));
}
