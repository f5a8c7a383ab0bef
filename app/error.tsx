'use client';

import { useQuery } from '@tanstack/react-query';
import { CircleAlert, DatabaseZap } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Empty, Loading } from '@/components/ui/layout';
import { serverIsHealthy } from '@/lib/client/api';

const POLL_MS = 2_000;

const RETRIED = 'quorate:page-retried';
const RETRY_AT_MOST_EVERY_MS = 60_000;

/** The database may have come back between the failure and our first look, so that gets one try. */
function mayRetry(): boolean {
  try {
    if (Date.now() - Number(sessionStorage.getItem(RETRIED)) < RETRY_AT_MOST_EVERY_MS) return false;
    sessionStorage.setItem(RETRIED, String(Date.now()));
    return true;
  } catch {
    return false;
  }
}

export default function PageError(): ReactNode {
  const { data: healthy } = useQuery({
    queryKey: ['health'],
    queryFn: serverIsHealthy,
    refetchInterval: ({ state }) => !state.data && POLL_MS,
  });
  const [wasDown, setWasDown] = useState(false);
  if (healthy === false && !wasDown) setWasDown(true);
  useEffect(() => {
    if (healthy && (wasDown || mayRetry())) location.reload();
  }, [wasDown, healthy]);

  if (healthy === undefined) return <Loading />;
  if (wasDown) {
    return (
      <Empty icon={DatabaseZap} title="The server or its database is not answering">
        This page loads again by itself when it does.
      </Empty>
    );
  }
  return (
    <Empty
      icon={CircleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      Nothing was changed. The server’s log has the details.
    </Empty>
  );
}
