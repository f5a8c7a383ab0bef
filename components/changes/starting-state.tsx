'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { shortCommit } from '@/lib/contract/clusters';
import type { StartingState } from '@/lib/contract/repository';
import { CodeBlock, Diff } from '../ui/code';
import { Disclosure } from '../ui/layout';
import { Notice } from '../ui/notice';

/** Says so where the inventory in force is not the one that the steps start from, and the plan holds. */
export function StartingStateNotice({
  changeId,
  open,
}: {
  changeId: string;
  open?: boolean;
}): ReactNode {
  const { data } = useQuery({
    queryKey: ['starting-state', changeId],
    queryFn: () => api<StartingState>('GET', `/changes/${changeId}/starting-state`),
    refetchOnWindowFocus: true,
  });
  if (!data?.rewind) return null;
  const { state, revision, commit, rewind } = data;
  const source = commit ? `Commit ${shortCommit(commit)}` : `Inventory revision ${revision}`;
  const what =
    state === 'edited' ? 'already holds this plan’s edit' : 'changes only comments or layout';
  return (
    <Notice tone="info" title={`${source} ${what}`}>
      <p>The plan and its approvals hold. The runners start from either state, and say which.</p>
      <Disclosure
        summary="By hand, on a controller that has it: put the planned files back first"
        open={open}
      >
        {rewind.command ? (
          <CodeBlock caption="On the controller, before step 1" text={rewind.command} />
        ) : (
          <Diff caption="Make this edit before step 1" patch={rewind.patch} />
        )}
      </Disclosure>
    </Notice>
  );
}
