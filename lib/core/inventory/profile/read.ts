import {
  InputError,
  type ExtraVarsFile,
  type Inventory,
  type InventorySource,
  type Problem,
  type SourceFile,
} from '../../model';
import { readVariableFile } from '../files/read/variable-files';
import { readAnsibleConfig } from './ansible-config';
import { readProfile } from './parse';
import { ANSIBLE_CONFIG, extraVarsPath, PROFILE_BESIDE, PROFILE_OUTSIDE } from './paths';

type RunSettings = Pick<Inventory, 'profile' | 'extraVarFiles' | 'config'>;

/** What the profile and `ansible.cfg` among an inventory's files say. Empty where there are none. */
export function readRunSettings({ files }: InventorySource, warnings: Problem[]): RunSettings {
  const fileAt = (path: string): SourceFile | undefined => files.find((one) => one.path === path);
  const configFile = fileAt(ANSIBLE_CONFIG);
  const config = configFile && { config: readAnsibleConfig(configFile.text) };
  const profileFile = fileAt(PROFILE_OUTSIDE) ?? fileAt(PROFILE_BESIDE);
  if (!profileFile) return { ...config };

  const profile = readProfile(profileFile);
  const extraVarFiles = (profile.extraVars ?? []).map((entry): ExtraVarsFile => {
    const file = fileAt(extraVarsPath(entry, profileFile.path));
    if (!file) {
      const cause = `extraVars: there is no file ${entry}. Its path counts from the profile’s folder`;
      throw new InputError({ file: profileFile.path, cause });
    }
    if (/^\s*(---\s*)?$/.test(file.text.replace(/^\s*#.*/gm, ''))) {
      const cause = 'Ansible refuses an -e file that sets nothing. Write {} in it, or leave it out';
      throw new InputError({ file: file.path, cause });
    }
    const read = readVariableFile(file);
    warnings.push(...read.warnings);
    return { ...read.parsed, entry, isFromHostsFolder: profileFile.path === PROFILE_BESIDE };
  });
  return { ...config, profile, extraVarFiles };
}
