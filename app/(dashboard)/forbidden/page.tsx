import { Lock } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Empty } from '@/components/ui/layout';
import { authorise } from '@/lib/server/pages';
import { canView, isSignedIn } from '@/lib/server/permissions';

export const metadata = { title: 'Not allowed' };

export default async function ForbiddenPage(): Promise<ReactNode> {
  const user = await authorise(isSignedIn);
  if (!canView(user)) {
    return (
      <Empty icon={Lock} title="You have no role on any cluster yet">
        Ask an admin to give {user.email} one.
      </Empty>
    );
  }
  const roles = (
    <Link href="/profile" className={buttonClass()}>
      See your roles
    </Link>
  );
  return (
    <Empty icon={Lock} title="Your role does not open that page" action={roles}>
      An admin can change it.
    </Empty>
  );
}
