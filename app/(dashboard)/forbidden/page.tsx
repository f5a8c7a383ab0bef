import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '@/components/ui/layout';
import { authorise } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';

export const metadata = { title: 'Not allowed' };

export default async function ForbiddenPage(): Promise<ReactNode> {
  const { role } = await authorise(canView);
  return (
    <Empty icon={Lock} title="Your role does not open that page">
      Your role is {role}. An admin can change it.
    </Empty>
  );
}
