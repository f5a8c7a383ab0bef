import type { z } from 'zod';
import {
  InputError,
  listed,
  profileSchema,
  valueToJson,
  type Problem,
  type Profile,
  type SourceFile,
} from '../../model';
import { cached } from '../files/collections';
import { isVaultFile, refuseBinary } from '../files/read/file-checks';
import { parseYaml, yamlLine } from '../files/yaml/document';

type Path = (string | number)[];
type Fault = [path: Path, cause: string];

const LARGEST = 100_000;
const LISTS = ['mounts', 'vaultId', 'extraVars'];
const PLAYBOOK_NAMES = new Map([
  ['upgrade-cluster', 'upgrade'],
  ['recover-control-plane', 'recover'],
]);

const isMapping = (json: unknown): json is Record<string, unknown> =>
  typeof json === 'object' && json !== null && !Array.isArray(json);

/** People call a playbook by its file or by its name in the collection. */
function playbookName(written: string): string {
  const name = written.replace(/^(playbooks\/|kubernetes_sigs\.kubespray\.)|\.ya?ml$/g, '');
  const dashed = name.replaceAll('_', '-');
  return PLAYBOOK_NAMES.get(dashed) ?? dashed;
}

function tidied(written: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(written).flatMap(([key, value]): [string, unknown][] => {
    if (value === null) return [];
    if (LISTS.includes(key) && typeof value === 'string') return [[key, [value]]];
    if (key !== 'playbooks' || !isMapping(value)) return [[key, value]];
    const wrappers = Object.entries(value).map(([name, path]) => [playbookName(name), path]);
    return [[key, Object.fromEntries(wrappers)]];
  });
  return { via: 'checkout', ...Object.fromEntries(entries) };
}

function faultOf(issue: z.core.$ZodIssue): Fault {
  const path = issue.path as Path;
  if (issue.code === 'unrecognized_keys') {
    const known = path.length > 0 ? 'one of Kubespray’s playbooks' : 'a setting of a profile';
    return [[...path, issue.keys[0]!], `this is not ${known}`];
  }
  if (issue.code === 'invalid_value') return [path, `it must be one of ${issue.values.join(', ')}`];
  if (issue.code !== 'invalid_type') return [path, issue.message];
  const kinds: Record<string, string> = {
    string: 'text (quote it)',
    boolean: 'true or false',
    array: 'a list',
  };
  return [path, `it must be ${kinds[issue.expected] ?? 'a mapping'}`];
}

function containerFaults(profile: Profile): Fault[] {
  if (profile.via !== 'container') {
    const misplaced = (['image', 'engine', 'mounts'] as const).filter((key) => profile[key]);
    return misplaced.map((key) => [[key], 'it is only for via: container']);
  }
  return profile.image ? [] : [[['via'], 'a container needs an image']];
}

function conflicts(profile: Profile): Fault[] {
  const { playbooks = {}, vaultId = [], extraVars = [] } = profile;
  const faults = containerFaults(profile);
  const wrappers = Object.values(playbooks);
  if (new Set(wrappers).size < wrappers.length)
    faults.push([['playbooks'], 'each of Kubespray’s playbooks needs a wrapper of its own']);
  if (profile.askVaultPass && profile.vaultPasswordFile)
    faults.push([['askVaultPass'], 'Ansible takes this or vaultPasswordFile, not both']);
  if (vaultId.some((id) => /(^|@)prompt$/.test(id)))
    faults.push([['vaultId'], 'to be asked for the password, write askVaultPass: true']);
  const odd = extraVars.filter((entry) => /^[@~]|=|\\|\/$/.test(entry));
  if (odd.length > 0)
    faults.push([['extraVars'], 'each entry is a file’s path from this folder, with no @, ~ or =']);
  const names = ['privateKey', 'vaultPasswordFile'] as const;
  const unmountable = names.filter((key) => profile[key]?.includes(':'));
  if (profile.via === 'container' && unmountable.length > 0)
    faults.push([[unmountable[0]!], `a colon in ${listed(unmountable)} cannot be mounted`]);
  return faults;
}

/** Reads `quorate.yml`, or the same as JSON. Throws InputError, with lines. */
export const readProfile = cached((file: SourceFile): Profile => {
  const refuse = (cause: string): InputError => new InputError({ file: file.path, cause });
  const problemOf = ([path, cause]: Fault): Problem => ({
    file: file.path,
    line: yamlLine(file.text, path) ?? yamlLine(file.text, path.slice(0, 1)),
    cause: `${path.join('.')}: ${cause}`,
  });
  if (file.text.length > LARGEST) throw refuse(`a profile may have ${LARGEST} characters at most`);
  if (isVaultFile(file)) throw refuse('a profile holds no secret, and must not be encrypted');
  refuseBinary(file);
  if (file.text.trim() === '')
    throw refuse('the profile is empty. Write via: checkout, or delete it');
  const json = valueToJson(parseYaml(file.text, file.path)) ?? {};
  if (!isMapping(json)) throw refuse('a profile takes "key: value" lines, such as via: collection');
  const result = profileSchema.safeParse(tidied(json));
  const faults = result.success ? conflicts(result.data) : result.error.issues.map(faultOf);
  if (faults.length > 0) throw new InputError(faults.map(problemOf));
  return result.data!;
});
