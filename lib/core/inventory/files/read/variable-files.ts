import { InputError, type Problem, type SourceFile, type VariableFile } from '../../../model';
import { append, cached } from '../collections';
import {
  comparePaths,
  extensionOf,
  hasMisspeltExtension,
  isVariablesPath,
  YAML_EXTENSIONS,
} from '../paths';
import { YamlDocument } from '../yaml/document';
import { encodingWarnings, isVaultFile, refuseBinary } from './file-checks';
import { definitionsOf, isEmptyValue } from './yaml-inventory';

export type VariablesFolder = 'group_vars' | 'host_vars';

export const readVariableFile = cached(
  (file: SourceFile): { parsed: VariableFile; warnings: Problem[] } => {
    const { path } = file;
    if (isVaultFile(file)) {
      const cause = 'this file is encrypted with Vault, so its variables are unknown';
      const parsed = { path, variables: new Map(), encrypted: true };
      return { parsed, warnings: [{ file: path, cause }] };
    }
    refuseBinary(file);
    const document = new YamlDocument(file.text, path);
    const { root } = document;
    if (root.kind !== 'mapping' && !isEmptyValue(document.value())) {
      throw document.error(
        root,
        'a variables file takes "key: value" lines, not key=value or a list',
      );
    }
    const variables = root.kind === 'mapping' ? definitionsOf(document, root) : new Map();
    const warnings = [...encodingWarnings(file, 'yaml'), ...document.warnings];
    return { parsed: { path, variables, encrypted: false }, warnings };
  },
);

/**
 * For each host or group, the files and folders named after it, each as its files in load order.
 * Ansible loads only the first of them.
 */
export function variableFilesByOwner(
  files: readonly SourceFile[],
  folder: VariablesFolder,
  isOwner: (name: string) => boolean,
): Map<string, SourceFile[][]> {
  const byEntry = new Map<string, SourceFile[]>();
  const inFolder = files.filter(({ path }) => path.startsWith(`${folder}/`));
  for (const file of inFolder.sort((left, right) => comparePaths(left.path, right.path))) {
    const [, entry = '', inside] = file.path.split('/');
    if (isVariablesPath(file.path)) append(byEntry, entry, file);
    else if (inside !== undefined && !byEntry.has(entry)) byEntry.set(entry, []);
  }
  const byOwner = new Map<string, SourceFile[][]>();
  for (const extension of YAML_EXTENSIONS) {
    for (const [entry, entryFiles] of byEntry) {
      const isBare = isOwner(entry) || !YAML_EXTENSIONS.slice(1).includes(extensionOf(entry));
      if (extension ? !entry.endsWith(extension) : !isBare) continue;
      append(byOwner, entry.slice(0, entry.length - extension.length), entryFiles);
    }
  }
  return byOwner;
}

export function misspeltWarning(path: string): Problem {
  const cause =
    'Ansible ignores this file, and so does Quorate: its name has to end in .yml, .yaml or .json, in lower case';
  return { file: path, cause };
}

/** `isLoaded` tells whether `ansible-inventory` opens an owner's files, and so fails on a bad one. */
export function readVariableFolder(
  files: readonly SourceFile[],
  folder: VariablesFolder,
  isLoaded: (name: string) => boolean,
  warnings: Problem[],
): Map<string, VariableFile[]> {
  const result = new Map<string, VariableFile[]>();
  for (const [owner, [chosen, ...hidden]] of variableFilesByOwner(files, folder, isLoaded)) {
    const entry = chosen![0]?.path.split('/', 2).join('/') ?? `${folder}/${owner}`;
    for (const { path } of hidden.flat()) {
      warnings.push({ file: path, cause: `Ansible ignores this file, because ${entry} exists` });
    }
    // A README or a backup, not the variables of a group that is yet to be built.
    const isStray = entry === chosen![0]?.path && !YAML_EXTENSIONS.includes(extensionOf(entry));
    if (isStray && !isLoaded(owner)) {
      if (hasMisspeltExtension(entry)) warnings.push(misspeltWarning(entry));
      continue;
    }
    for (const file of chosen!) {
      try {
        const read = readVariableFile(file);
        append(result, owner, read.parsed);
        for (const warning of read.warnings) warnings.push(warning);
      } catch (error) {
        if (!(error instanceof InputError) || isLoaded(owner)) throw error;
        const problem = error.problems[0]!;
        warnings.push({
          ...problem,
          cause: `${problem.cause} (a run that uses this file will fail)`,
        });
        const unknown = { variables: new Map(), encrypted: true, unreadable: problem };
        append(result, owner, { path: file.path, ...unknown });
      }
    }
  }
  return result;
}
