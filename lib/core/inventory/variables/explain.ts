import {
  InputError,
  valueToJson,
  type Assignment,
  type Inventory,
  type Json,
  type Release,
  type Resolution,
  type RunView,
  type Value,
  type ValueMap,
  type VariableSource,
} from '../../model';
import { secretsOf, type Audience } from '../secrets/inventory-secrets';
import { maskValue, withoutCiphertext } from '../secrets/values';
import { assignmentMasker, maskedView, type MaskAssignment } from './masked-view';
import { PLAN_VARIABLES } from './plan-variables';
import { groupTables, hostTables } from './precedence';
import { buildView } from './run-view';
import { KUBESPRAY_LAYERS } from './typed';

/** `value` is as written, untemplated. It is null where Kubespray's own logic is not recorded. */
export interface ExplainedAssignment extends VariableSource {
  value: Json;
}

/** Plain JSON, with secrets masked. */
export interface VariableExplanation {
  name: string;
  state: Resolution['state'];
  known: boolean;
  /** Null unless it is known. */
  value: Json;
  source: VariableSource | null;
  /** What the source says, untemplated. */
  raw: Json;
  /** Strongest first. */
  overridden: ExplainedAssignment[];
  /** Why it is unknown. */
  reason?: string;
  /** The value if the files encrypted whole do not change it. */
  presumed?: Json;
  /** Present where a run takes the value from a group that `ansible-inventory` does not see. */
  ansibleInventory?: { explanation: string; shows: ExplainedAssignment | null };
}

interface Views {
  run: RunView;
  written: RunView;
  mask: MaskAssignment;
}

function viewsOf(
  inventory: Inventory,
  release: Release,
  host: string,
  audience: Audience,
  extraVars?: ValueMap,
): Views {
  if (!inventory.hosts.has(host)) {
    const some = [...inventory.hosts.keys()].slice(0, 5).join(', ');
    const hint = some && ` Use its inventory name, such as ${some}.`;
    throw new InputError({
      file: inventory.source.hostsFile,
      cause: `there is no host ${JSON.stringify(host)}.${hint}`,
    });
  }
  const mask = assignmentMasker(inventory, audience);
  return {
    mask,
    run: maskedView(inventory, release, mask, extraVars),
    written: buildView(inventory, release, { writtenGroupsOnly: true }),
  };
}

/** What value the host gets, from which file and line, and what that overrode. */
export function explainVariable(
  inventory: Inventory,
  release: Release,
  host: string,
  name: string,
  extraVars?: ValueMap,
  audience: Audience = 'owner',
): VariableExplanation {
  return explain(viewsOf(inventory, release, host, audience, extraVars), host, name);
}

/** By name: what the inventory sets for the host, and the defaults that plans depend on. */
export function listVariables(
  inventory: Inventory,
  release: Release,
  host: string,
  audience: Audience = 'owner',
): VariableExplanation[] {
  const views = viewsOf(inventory, release, host, audience);
  const tables = [
    ...groupTables(inventory, views.run.groupNames(host)),
    ...hostTables(inventory, host),
  ];
  const names = new Set([
    ...tables.flatMap(({ variables }) => [...variables.keys()]),
    ...PLAN_VARIABLES.filter((name) => views.run.assignments(host, name).length > 0),
  ]);
  // A slip such as `name=value:` in YAML puts a value into the name.
  const secrets = secretsOf(inventory);
  return [...names]
    .sort()
    .map((name) => ({ ...explain(views, host, name), name: secrets.mask(name) }));
}

function explain(views: Views, host: string, name: string): VariableExplanation {
  const resolution = views.run.resolve(host, name);
  const { state } = resolution;
  const blank = { name, state, known: false, value: null, source: null, raw: null, overridden: [] };
  if (state === 'undefined') return blank;

  const { winner, overridden } = resolution;
  const shown = (value: Value): Json => valueToJson(maskValue(name, value));
  const ansibleInventory = otherView(views, host, name);
  const explanation: VariableExplanation = {
    ...blank,
    source: winner?.source ?? null,
    raw: winner ? describe(views, name, winner).value : null,
    overridden: overridden.map((each) => describe(views, name, each)),
    ...(ansibleInventory && { ansibleInventory }),
  };
  if (state === 'known') return { ...explanation, known: true, value: shown(resolution.value) };
  const { reason, presumed } = resolution;
  return { ...explanation, reason, ...(presumed !== undefined && { presumed: shown(presumed) }) };
}

function describe({ mask }: Views, name: string, assignment: Assignment): ExplainedAssignment {
  const { source, upstreamText } = assignment;
  if (upstreamText === 'not-recorded') return { ...source, value: null };
  return { ...source, value: valueToJson(withoutCiphertext(mask(name, assignment))) };
}

function otherView(
  views: Views,
  host: string,
  name: string,
): VariableExplanation['ansibleInventory'] {
  const { run, written } = views;
  const inInventory = (view: RunView): Assignment | undefined =>
    view
      .assignments(host, name)
      .findLast(({ source }) => source.file && !KUBESPRAY_LAYERS.includes(source.layer));
  const group = inInventory(run)?.source.group;
  if (!group || group === 'all' || written.groupNames(host).includes(group)) return undefined;
  const other = inInventory(written);
  return {
    explanation: `${host} joins ${group} only while a playbook runs, so ansible-inventory ${other ? 'shows another line' : 'does not show this variable'}.`,
    shows: other ? describe(views, name, other) : null,
  };
}
