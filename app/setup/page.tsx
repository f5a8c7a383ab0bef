import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { SetupForm } from '@/components/accounts/forms';
import { FrontDoor } from '@/components/shell/front-door';
import { needsSetup } from '@/lib/server/accounts/users';
import { isReachableByOthers } from '@/lib/server/settings';

export const metadata = { title: 'Set up' };

export default async function SetupPage(): Promise<ReactNode> {
  if (!(await needsSetup())) redirect('/clusters');
  return (
    <FrontDoor
      title="Create the first account"
      lead="It becomes the admin, who creates all other accounts."
    >
      <SetupForm needsLink={isReachableByOthers()} />
    </FrontDoor>
  );
}
