import { sameValue } from '../inventory';
import type { Inventory } from '../model/inventory';
import { InputError } from '../model/problem';
import type { Release } from '../model/release';
import { type Json, type Value, type ValueMap, valueToJson } from '../model/value';
import type { Assignment, Resolution, RunView, VariableSource } from '../model/variables';
import { MASK, maskValue } from '../secrets';
import { PLAN_VARIABLES } from './plan-variables';
import { groupTables, hostTables } from './precedence';
import { buildView, runView } from './run-view';
import { KUBESPRAY_LAYERS, valueVar } from './typed';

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
  /** Templated from masked values, so that a secret stays hidden in whatever is made from it. */
  masked: RunView;
  written: RunView;
}

function viewsOf(
  inventory: Inventory,
  release: Release,
  host: string,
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
  return {
    run: runView(inventory, release, extraVars),
    masked: buildView(inventory, release, { extraVars, rewrite: maskValue }),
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
): VariableExplanation {
  return explain(viewsOf(inventory, release, host, extraVars), host, name);
}

/** By name: what the inventory sets for the host, and the defaults that plans depend on. */
export function listVariables(
  inventory: Inventory,
  release: Release,
  host: string,
): VariableExplanation[] {
  const views = viewsOf(inventory, release, host);
  const tables = [
    ...groupTables(inventory, views.run.groupNames(host)),
    ...hostTables(inventory, host),
  ];
  const names = new Set([
    ...tables.flatMap(({ variables }) => [...variables.keys()]),
    ...PLAN_VARIABLES.filter((name) => views.run.assignments(host, name).length > 0),
  ]);
  return [...names].sort().map((name) => explain(views, host, name));
}

function explain(views: Views, host: string, name: string): VariableExplanation {
  const resolution = views.run.resolve(host, name);
  const { state } = resolution;
  const blank = { name, state, known: false, value: null, source: null, raw: null, overridden: [] };
  if (state === 'undefined') return blank;

  const { winner, overridden } = resolution;
  const shown = (value: Value): Json => hidden(name, value, valueVar(views.masked, host, name));
  const ansibleInventory = otherView(views, host, name);
  const explanation: VariableExplanation = {
    ...blank,
    source: winner?.source ?? null,
    raw: winner ? describe(name, winner).value : null,
    overridden: overridden.map((each) => describe(name, each)),
    ...(ansibleInventory && { ansibleInventory }),
  };
  if (state === 'known') return { ...explanation, known: true, value: shown(resolution.value) };
  const { reason, presumed } = resolution;
  return { ...explanation, reason, ...(presumed !== undefined && { presumed: shown(presumed) }) };
}

function hidden(name: string, real: Value, fromMasked: Value | undefined): Json {
  if (fromMasked === undefined) return MASK;
  const json = valueToJson(maskValue(name, fromMasked));
  // Something worked out from a mask, such as its length, would be a wrong answer.
  return sameValue(real, fromMasked) || JSON.stringify(json).includes(MASK) ? json : MASK;
}

function describe(name: string, { source, raw, upstreamText }: Assignment): ExplainedAssignment {
  return {
    ...source,
    value: upstreamText === 'not-recorded' ? null : valueToJson(maskValue(name, raw)),
  };
}

function otherView(
  { run, written }: Views,
  host: string,
  name: string,
): VariableExplanation['ansibleInventory'] {
  const inInventory = (view: RunView): Assignment | undefined =>
    view
      .assignments(host, name)
      .findLast(({ source }) => source.file && !KUBESPRAY_LAYERS.includes(source.layer));
  const group = inInventory(run)?.source.group;
  if (!group || group === 'all' || written.groupNames(host).includes(group)) return undefined;
  const other = inInventory(written);
  return {
    explanation: `${host} joins ${group} only while a playbook runs, so ansible-inventory ${other ? 'shows another line' : 'does not show this variable'}.`,
    shows: other ? describe(name, other) : null,
  };
}
