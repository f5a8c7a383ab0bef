// Nearly all that differs from host to host is a literal which nothing but the host sets.
// Reading those directly spares a large cluster thousands of evaluations.
import type {
  Definition,
  Inventory,
  RunView,
  Value,
  VariableFile,
  VariableTable,
} from '../../model';
import { cached } from '../files/collections';
import { SET_FACT_CONDITIONS } from '../releases/variables';
import { MAX_TEXT, Undefined } from './jinja/operand';
import { isTemplate } from './jinja/parse-template';
import { sharedLayers } from './precedence';
import { SPECIAL, type ResolverInput } from './resolver';
import { unassigned } from './unassigned';

const OWN_NAME = '{{ inventory_hostname }}';

/** Whether templating would give the value back as it is. */
function isLiteral(value: Value): boolean {
  if (typeof value !== 'string') return typeof value !== 'object';
  return value.length <= MAX_TEXT && !isTemplate(value);
}

interface Survey {
  hasEncryptedFile: boolean;
  /** Set by a group, or by some host to more than a literal. */
  involved: Set<string>;
  /** Set by some host, to anything. */
  setByHosts: Set<string>;
}

const surveyOf = cached(({ groups, groupVarFiles, hosts, hostVarFiles }: Inventory): Survey => {
  const [involved, setByHosts] = [new Set<string>(), new Set<string>()];
  const [groupFiles, hostFiles] = [groupVarFiles, hostVarFiles].map((byOwner) =>
    [...byOwner.values()].flat(),
  ) as [VariableFile[], VariableFile[]];
  const ofGroup = (table: VariableTable): void => table.forEach((_, name) => involved.add(name));
  const ofHost = ({ value }: Definition, name: string): void => {
    setByHosts.add(name);
    if (!isLiteral(value)) involved.add(name);
  };
  groups.forEach(({ vars }) => ofGroup(vars));
  groupFiles.forEach(({ variables }) => ofGroup(variables));
  hosts.forEach(({ vars }) => vars.forEach(ofHost));
  hostFiles.forEach(({ variables }) => variables.forEach(ofHost));
  const hasEncryptedFile = [...groupFiles, ...hostFiles].some(({ encrypted }) => encrypted);
  return { hasEncryptedFile, involved, setByHosts };
});

/** The name of every variable that the inventory sets, for any group or host. */
export const variablesSetIn = cached((inventory: Inventory): ReadonlySet<string> => {
  const { involved, setByHosts } = surveyOf(inventory);
  const extra = (inventory.extraVarFiles ?? []).flatMap(({ variables }) => [...variables.keys()]);
  return new Set([...involved, ...setByHosts, ...extra]);
});

/** Most inventories give their hosts the same few, and one look at these spares a look at each host. */
export const variablesSetByHosts = (inventory: Inventory): string[] => [
  ...surveyOf(inventory).setByHosts,
];

function ownValue(
  { hosts, hostVarFiles }: Inventory,
  host: string,
  name: string,
): Value | undefined {
  const files = hostVarFiles.size > 0 ? hostVarFiles.get(host) : undefined;
  const file = files?.findLast(({ variables }) => variables.has(name));
  return (file?.variables ?? hosts.get(host)?.vars)?.get(name)?.value;
}

function readerOf(input: ResolverInput, name: string): ReturnType<RunView['plain']> {
  const { inventory, render } = input;
  if (render || SPECIAL.has(name) || SET_FACT_CONDITIONS.has(name)) return undefined;
  const { below, above, hidden } = sharedLayers(input, [], name, 'task');
  const [fallback] = below.assignments;
  const defaultsToOwnName = fallback?.raw === OWN_NAME && !fallback.upstreamText;
  const hasPlainDefault = fallback ? defaultsToOwnName : unassigned(name) instanceof Undefined;
  if (above.length + hidden.length > 0 || !hasPlainDefault) return undefined;

  const { hasEncryptedFile, involved, setByHosts } = surveyOf(inventory);
  if (hasEncryptedFile || involved.has(name)) return undefined;
  const byDefault = (host: string): Value | undefined => (defaultsToOwnName ? host : undefined);
  if (!setByHosts.has(name)) return byDefault;
  return (host) => ownValue(inventory, host, name) ?? byDefault(host);
}

export function plainReaders(input: ResolverInput): RunView['plain'] {
  const readers = new Map<string, ReturnType<RunView['plain']>>();
  return (name) => {
    if (!readers.has(name)) readers.set(name, readerOf(input, name));
    return readers.get(name);
  };
}
