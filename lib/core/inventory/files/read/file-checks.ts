import { InputError, type Problem, type SourceFile } from '../../../model';

export function isVaultFile({ text }: SourceFile): boolean {
  return text.startsWith('$ANSIBLE_VAULT;');
}

export function refuseBinary({ path, text }: SourceFile): void {
  if (!text.includes('\0')) return;
  const cause = 'this is a binary file, or UTF-16 with no byte order mark: save it as UTF-8 text';
  throw new InputError({ file: path, cause });
}

/** We read these files as their author meant them; Ansible would not. */
export function encodingWarnings(file: SourceFile, syntax: 'ini' | 'yaml'): Problem[] {
  const warn = (fault: string): Problem[] => [
    { file: file.path, cause: `${fault}: save it as plain UTF-8 before running a playbook` },
  ];
  if (file.encoding.startsWith('utf-16')) return warn('Ansible cannot read this UTF-16 file');
  if (file.encoding === 'utf-8-bom' && syntax === 'ini') {
    return warn('Ansible misreads the first line of an INI file that has a byte order mark');
  }
  if (file.encoding === 'latin1' && syntax === 'yaml') {
    return warn('Ansible cannot read YAML that is not UTF-8');
  }
  return [];
}
