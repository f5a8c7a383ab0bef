import { isSetByUser, stringVar } from '../../inventory';
import type { RunView, SourceLocation, VariableEdit } from '../../model';
import { undoByHand } from '../shared/backout';
import type { Drafting } from '../shared/drafting';

const NAME = 'kube_version';
const ONE_REFERENCE = /^\{\{\s*(\w+)\s*\}\}$/;
const DEEPEST_REFERENCE = 5;

/** Where the version itself is written, which `kube_version` may only refer to. */
function origin(
  view: RunView,
  host: string,
  name = NAME,
  depth = 0,
): SourceLocation & { name: string } {
  const { raw, source } = view.assignments(host, name).at(-1)!;
  const next = typeof raw === 'string' ? ONE_REFERENCE.exec(raw)?.[1] : undefined;
  if (next && depth < DEEPEST_REFERENCE && isSetByUser(view, host, next))
    return origin(view, host, next, depth + 1);
  return { name, file: source.file ?? '', line: source.line ?? undefined };
}

export function writeVersion(draft: Drafting, to: string): void {
  const { view, hosts, release } = draft.cluster;
  const version = release.kubeVersion.leadingV === 'required' ? `v${to}` : to;
  const pinned = hosts.filter((host) => isSetByUser(view, host, NAME));
  const origins = pinned
    .filter((host) => stringVar(view, host, NAME) !== version)
    .map((host) => origin(view, host));
  const edits = [...new Map(origins.map((one) => [JSON.stringify(one), one])).values()].map(
    ({ name, ...at }): VariableEdit => ({ op: 'set-version', name, at, version }),
  );
  if (pinned.length < hosts.length)
    edits.push({ op: 'set-group-vars', group: 'all', vars: new Map([[NAME, version]]) });
  if (edits.length === 0) return;
  draft.edit(
    {
      task: 'write-version',
      title: `Set kube_version to ${version}`,
      why: 'Every later run installs what the inventory says.',
      backout: undoByHand('Until upgrade-cluster.yml has started, revert the diff.'),
    },
    edits,
  );
}
