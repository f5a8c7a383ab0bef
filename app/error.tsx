'use client';

import { useQuery } from '@tanstack/react-query';
import { CircleAlert, DatabaseZap } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Empty } from '@/components/ui/layout';

const POLL_MS = 2_000;

export default function PageError(): ReactNode {
  const { data: healthy } = useQuery({
    queryKey: ['health'],
    queryFn: () =>
      fetch('/api/health').then(
        ({ ok }) => ok,
        () => false,
      ),
    refetchInterval: ({ state }) => !state.data && POLL_MS,
  });
  const [wasDown, setWasDown] = useState(false);
  if (healthy === false && !wasDown) setWasDown(true);
  useEffect(() => {
    if (wasDown && healthy) location.reload();
  }, [wasDown, healthy]);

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
