'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { NavigationBar } from './navigation-bar';
import { OutageBanner } from './outage-banner';

// Closed networks look offline to the browser, so requests are always tried.
const defaultOptions = {
  queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 0 },
  mutations: { networkMode: 'always' },
} as const;

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <QueryClientProvider client={client}>
      <NavigationBar />
      <OutageBanner />
      {children}
    </QueryClientProvider>
  );
}
