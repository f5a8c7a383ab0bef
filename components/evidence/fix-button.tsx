'use client';

import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { readerTimeZone } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import type { DriftFixRequest } from '@/lib/contract/evidence';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';

interface FixButtonProps extends Pick<DriftFixRequest, 'type' | 'subject'> {
  clusterId: string;
  etcd?: DriftFixRequest['etcd'];
  /** Of the change that it drafts. */
  title: string;
}

export function FixButton({ clusterId, title, ...what }: FixButtonProps): ReactNode {
  const body = { ...what, timeZone: readerTimeZone() };
  const action = useAction(
    () => api<{ id: string }>('POST', `/clusters/${clusterId}/fixes`, body),
    ({ id }) => `/changes/${id}`,
  );
  return (
    <>
      <Button
        icon={Wrench}
        className="self-start text-left"
        busy={action.busy}
        onClick={() => action.run()}
      >
        Plan: {title}
      </Button>
      <ErrorNotice error={action.error} />
    </>
  );
}
