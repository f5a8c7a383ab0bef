import type { ReactNode } from 'react';
import { DemoBanner } from '@/components/accounts/roles';
import { TopBar } from '@/components/shell/top-bar';
import { authorise } from '@/lib/server/pages';
import { canManageUsers, canReadAudit, canView } from '@/lib/server/permissions';
import { isDemo } from '@/lib/server/settings';

const SECTIONS = [
  { href: '/clusters', label: 'Clusters', allowed: canView },
  { href: '/changes', label: 'Changes', allowed: canView },
  { href: '/rules', label: 'Rules', allowed: canView },
  { href: '/accounts', label: 'Accounts', allowed: canManageUsers },
  { href: '/audit', label: 'Audit', allowed: canReadAudit },
];

export default async function DashboardLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const user = await authorise(canView);
  const tabs = SECTIONS.filter(({ allowed }) => allowed(user)).map(({ href, label }) => ({
    href,
    label,
  }));
  return (
    <>
      <header className="bg-surface border-b">
        <a href="#content" className="link sr-only focus:not-sr-only">
          Skip to the content
        </a>
        {isDemo() && <DemoBanner user={user} />}
        <TopBar user={user} tabs={tabs} />
      </header>
      <main id="content" className="mx-auto flex max-w-7xl flex-col gap-4 px-4 pt-6 pb-12">
        {children}
      </main>
    </>
  );
}
