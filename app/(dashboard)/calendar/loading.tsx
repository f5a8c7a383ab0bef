import type { ReactNode } from 'react';
import { Loading } from '@/components/ui/layout';

export default function PageLoading(): ReactNode {
  return <Loading />;
}
