import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { DemoSignIn } from '@/components/accounts/demo';
import { SignInForm } from '@/components/accounts/forms';
import { SignOn } from '@/components/accounts/sign-on';
import { FrontDoor } from '@/components/shell/front-door';
import { needsSetup } from '@/lib/server/accounts/users';
import { localPath } from '@/lib/server/local-path';
import { searchParam, type RouteProps } from '@/lib/server/pages';
import { isDemo, oidcSettings } from '@/lib/server/settings';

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
  const provider = oidcSettings()?.name;
  const failure = await searchParam(props, 'failure');
  return (
    <FrontDoor
      title="Sign in"
      lead="If you have no account, or have lost your password, ask the admin."
    >
      {provider && <SignOn provider={provider} next={next} failure={failure} />}
      <SignInForm next={next} />
    </FrontDoor>
  );
}
