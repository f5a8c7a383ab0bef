import { CommandReader } from '../commands';
import type { Action } from '../model/action';
import type { DraftStep } from '../model/draft-step';

/** What the steps put right that the simulator believed was right all along. */
export interface Mends {
  /** The files and ConfigMaps whose addresses are written again. */
  documents: ReadonlySet<string>;
  /** Members that are removed by their ID. */
  memberIds: ReadonlySet<string>;
}

export function findMends(steps: readonly DraftStep[]): Mends {
  const documents = new Set<string>();
  const memberIds = new Set<string>();
  const visit = (action: Action): void => {
    if (action.type === 'remote') action.actions.forEach(visit);
    if (action.type === 'edit') documents.add(action.document);
    if (action.type === 'kubeadm-phase') {
      documents.add(action.phase === 'upload-config' ? 'kubeadm-config' : 'kube-apiserver.yaml');
    }
    if (action.type === 'member-remove' && action.member.by === 'id')
      memberIds.add(action.member.id);
  };
  const reader = new CommandReader();
  for (const step of steps) if (step.kind === 'command') reader.read(step.command).forEach(visit);
  return { documents, memberIds };
}
