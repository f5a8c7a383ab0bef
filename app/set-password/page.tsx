import type { ReactNode } from 'react';
import { SetPasswordForm } from '@/components/accounts/set-password';
import { SignOn } from '@/components/accounts/sign-on';
import { FrontDoor } from '@/components/shell/front-door';
import { oidcSettings } from '@/lib/server/settings';

export const metadata = { title: 'Choose a password' };

export default function SetPasswordPage(): ReactNode {
  const provider = oidcSettings()?.name;
  return (
    <FrontDoor title="Choose a password" lead="This link works once.">
      <SetPasswordForm>{provider && <SignOn provider={provider} next="/" />}</SetPasswordForm>
    </FrontDoor>
  );
}
