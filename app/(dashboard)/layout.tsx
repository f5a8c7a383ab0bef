import type { ReactNode } from 'react';
import { DemoBanner } from '@/components/accounts/demo';
import { TopBar } from '@/components/shell/top-bar';
import type { Tab } from '@/components/ui/tabs';
import { authorise } from '@/lib/server/pages';
import {
  canCreateClusters,
  canManageUsers,
  canManageWebhooks,
  canReadAudit,
  canVerifyAudit,
  canView,
  isSignedIn,
} from '@/lib/server/permissions';
import { isDemo } from '@/lib/server/settings';

const SECTIONS = [
  { href: '/clusters', label: 'Clusters', allowed: canView },
  { href: '/changes', label: 'Changes', allowed: canView },
  { href: '/inbox', label: 'Inbox', allowed: canView },
  { href: '/calendar', label: 'Calendar', allowed: canView },
  { href: '/rules', label: 'Rules', allowed: isSignedIn },
  { href: '/accounts', label: 'Accounts', allowed: canManageUsers },
  { href: '/webhooks', label: 'Webhooks', allowed: canManageWebhooks },
  { href: '/audit', label: 'Audit', allowed: canReadAudit },
];

const SHORTCUTS = [
  { href: '/clusters/new', label: 'Add a cluster', allowed: canCreateClusters },
  { href: '/accounts#new', label: 'Invite someone', allowed: canManageUsers },
  { href: '/audit#chain', label: 'Verify the audit trail', allowed: canVerifyAudit },
  { href: '/profile#new-token', label: 'Make an API token', allowed: isSignedIn },
  { href: '/profile#password', label: 'Change your password', allowed: isSignedIn },
];

export default async function DashboardLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const user = await authorise(isSignedIn);
  const offered = (links: typeof SECTIONS): Tab[] =>
    links.filter(({ allowed }) => allowed(user)).map(({ href, label }) => ({ href, label }));
  return (
    <>
      <header className="bg-surface border-b">
        <a
          href="#content"
          className="bg-accent text-on-accent fixed top-2 left-2 z-50 rounded-md px-3 py-1.5 font-medium not-focus:pointer-events-none not-focus:opacity-0 print:hidden"
        >
          Skip to the content
        </a>
        {isDemo() && <DemoBanner user={user} />}
        <TopBar user={user} tabs={offered(SECTIONS)} shortcuts={offered(SHORTCUTS)} />
      </header>
      <main
        id="content"
        tabIndex={-1}
        className="mx-auto flex max-w-7xl flex-col gap-4 px-4 pt-6 pb-12 outline-none"
      >
        {children}
      </main>
    </>
  );
}
