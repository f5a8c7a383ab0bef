// Kubespray applies `node_labels` and `node_taints` on every run, so a change must stand there too.
import { editInventory, runView, sameValue } from '../../inventory';
import {
  InputError,
  type Cluster,
  type InventoryEdit,
  type OnHosts,
  type RunView,
  type Value,
  type ValueMap,
  type VariableEdit,
} from '../../model';
import { readTaint } from '../checks/labels';

type Asked = OnHosts<'label'>;

const written = (view: RunView, host: string, name: string): Value =>
  view.assignments(host, name).at(-1)?.raw ?? null;

function unfit({ view }: Cluster, host: string, name: string, shape: string): InputError {
  const { file, line } = view.assignments(host, name).at(-1)!.source;
  const cause = `${name} of ${host} is not written as ${shape}, so it cannot be edited. Write it out`;
  return new InputError({ cause, file: file ?? undefined, line: line ?? undefined });
}

function labelsAfter(cluster: Cluster, host: string, { labels = {} }: Asked): Value | undefined {
  if (Object.keys(labels).length === 0) return undefined;
  const now = written(cluster.view, host, 'node_labels') ?? new Map();
  if (!(now instanceof Map)) throw unfit(cluster, host, 'node_labels', 'a mapping');
  const after = new Map(now);
  for (const [key, value] of Object.entries(labels)) {
    if (value === null) after.delete(key);
    else after.set(key, value);
  }
  return sameValue(now, after) ? undefined : after;
}

function taintsAfter(cluster: Cluster, host: string, { taints = [] }: Asked): Value | undefined {
  if (taints.length === 0) return undefined;
  const now = written(cluster.view, host, 'node_taints') ?? [];
  if (!Array.isArray(now)) throw unfit(cluster, host, 'node_taints', 'a list');
  const named = new Set(taints.map((taint) => readTaint(taint).name));
  const added = taints.filter((taint) => !taint.endsWith('-'));
  const kept = now.filter(
    (one) => added.includes(String(one)) || !named.has(readTaint(String(one)).name),
  );
  const after = [...new Set([...kept, ...added])];
  return sameValue(now, after) ? undefined : after;
}

/** Nothing that is written for a host or a group outranks an `-e` file. */
function refuseOutranked({ view, inventory }: Cluster, host: string, name: string): void {
  const { file, line } = view.assignments(host, name).at(-1)?.source ?? {};
  if (!file || !inventory.extraVarFiles?.some(({ path }) => path === file)) return;
  const cause = `${name} is an extra variable here, so an edit for ${host} would have no effect. Move it to group_vars`;
  throw new InputError({ cause, file, line: line ?? undefined });
}

function changesOf(cluster: Cluster, host: string, asked: Asked): ValueMap {
  const pairs = [
    ['node_labels', labelsAfter(cluster, host, asked)],
    ['node_taints', taintsAfter(cluster, host, asked)],
  ] as const;
  for (const [name, value] of pairs) if (value !== undefined) refuseOutranked(cluster, host, name);
  return new Map(pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}

/** On the group, where one was named and that gives every host its value: later hosts then get it too. */
export function editsFor(cluster: Cluster, asked: Asked): (InventoryEdit | VariableEdit)[] {
  const { inventory, release } = cluster;
  const ofHosts = asked.matched
    .map((host) => ({ op: 'set-host-vars' as const, host, vars: changesOf(cluster, host, asked) }))
    .filter(({ vars }) => vars.size > 0);
  if (ofHosts.length < asked.matched.length || !inventory.groups.has(asked.hosts)) return ofHosts;

  const ofGroup: VariableEdit = {
    op: 'set-group-vars',
    group: asked.hosts,
    vars: ofHosts[0]!.vars,
  };
  const view = runView(editInventory(inventory, [ofGroup]), release);
  const suitsAll = ofHosts.every(
    ({ host, vars }) =>
      vars.size === ofGroup.vars.size &&
      [...vars].every(([name, value]) => sameValue(written(view, host, name), value)),
  );
  return suitsAll ? [ofGroup] : ofHosts;
}
