import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { SignInForm } from '@/components/accounts/forms';
import { DemoSignIn } from '@/components/accounts/roles';
import { FrontDoor } from '@/components/shell/front-door';
import { needsSetup } from '@/lib/server/accounts/users';
import { localPath, searchParam, type RouteProps } from '@/lib/server/pages';
import { isDemo } from '@/lib/server/settings';

export const metadata = { title: 'Sign in' };

export default async function SignInPage(props: RouteProps): Promise<ReactNode> {
  if (await needsSetup()) redirect('/setup');
  const next = localPath(await searchParam(props, 'next'));
  if (isDemo()) {
    return (
      <FrontDoor
        title="Try the demo"
        lead="Write a change as the author, then switch to the reviewer to approve it. The clusters are made up."
      >
        <DemoSignIn next={next} />
      </FrontDoor>
    );
  }
  return (
    <FrontDoor title="Sign in" lead="If you have no account, ask the admin for one.">
      <SignInForm next={next} />
    </FrontDoor>
  );
}
