import { CommandReader } from '../commands';
import type { Action } from '../model/action';
import type { DraftStep } from '../model/draft-step';

/** What the steps put right that the simulator believed was right all along. */
export interface Mends {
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

function flattened(action: Action): Action[] {
  return action.type === 'remote' ? action.actions.flatMap(flattened) : [action];
}

export function findMends(steps: readonly DraftStep[]): Mends {
  const reader = new CommandReader();
  const done = steps.flatMap((step) =>
    step.kind === 'command'
      ? reader
          .read(step.command)
          .flatMap(flattened)
          .map((action) => ({ action, where: step.where }))
      : [],
  );
  const manifestEdits = done.filter(({ action }) => documentOf(action) === MANIFEST);
  return {
    documents: new Set(done.flatMap(({ action }) => documentOf(action) ?? [])),
    rewritesManifest: (host) =>
      manifestEdits.some(({ where }) => where.on !== 'hosts' || where.hosts.includes(host)),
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
