import type { Action, Trace } from '../model';

/** What the steps put right that the simulator believed was right all along. */
export interface Repairs {
  /** The files and ConfigMaps whose addresses are written again. */
  documents: ReadonlySet<string>;
  /** Whether a step writes the API server manifest on that host. */
  rewritesManifest(host: string): boolean;
  /** Members that are removed by their ID. */
  memberIds: ReadonlySet<string>;
  deletedNodes: ReadonlySet<string>;
  drainedNodes: ReadonlySet<string>;
}

const MANIFEST = 'kube-apiserver.yaml';

function documentOf(action: Action): string | undefined {
  if (action.type === 'edit') return action.document;
  if (action.type !== 'kubeadm-phase') return undefined;
  return action.phase === 'upload-config' ? 'kubeadm-config' : MANIFEST;
}

export function findRepairs({ steps }: Trace): Repairs {
  const done = steps
    .filter(({ text }) => text !== undefined)
    .flatMap(({ commands, hosts }) => commands.map((action) => ({ action, hosts })));
  const manifestEdits = done.filter(({ action }) => documentOf(action) === MANIFEST);
  return {
    documents: new Set(done.flatMap(({ action }) => documentOf(action) ?? [])),
    rewritesManifest: (host) => manifestEdits.some(({ hosts }) => hosts?.includes(host) ?? true),
    memberIds: new Set(
      done.flatMap(({ action }) =>
        action.type === 'member-remove' && action.member.by === 'id' ? [action.member.id] : [],
      ),
    ),
    drainedNodes: new Set(
      done.flatMap(({ action }) => (action.type === 'drain' ? action.nodes : [])),
    ),
    deletedNodes: new Set(
      done.flatMap(({ action }) => (action.type === 'delete-node' ? action.nodes : [])),
    ),
  };
}
