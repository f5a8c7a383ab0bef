import type { ReactNode } from 'react';
import { describeState, type ClusterState } from '@/lib/core/model';
import { Notice } from '../ui/notice';
import { Sentences } from '../ui/text';

export function StateNotice({ state }: { state: ClusterState | undefined }): ReactNode {
  const sentences = state ? describeState(state) : [];
  if (sentences.length === 0) return null;
  return (
    <Notice tone="info" title="This starts from where an unfinished change left the cluster">
      <Sentences items={sentences} />
    </Notice>
  );
}
