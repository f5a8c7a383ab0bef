import { ChevronRight, LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';

interface PageHeaderProps {
  title: ReactNode;
  /** The pages above this one. */
  trail?: { href: string; label: string }[];
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, trail, actions, children }: PageHeaderProps): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="flex min-w-0 flex-col gap-1">
        {trail && (
          <nav aria-label="Breadcrumb" className="text-muted flex flex-wrap items-center gap-1">
            {trail.map(({ href, label }) => (
              <Link
                key={href}
                href={href}
                className="hover:text-ink inline-flex items-center gap-1 wrap-anywhere"
              >
                {label}
                <ChevronRight className="size-3.5" />
              </Link>
            ))}
          </nav>
        )}
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {children && (
          <div className="text-muted flex flex-wrap items-center gap-x-3 gap-y-1">{children}</div>
        )}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

interface CardProps {
  title?: ReactNode;
  id?: string;
  /** Beside the title: a count, a badge or a button. */
  aside?: ReactNode;
  /** No padding, for tables and lists. */
  flush?: boolean;
  /** One line until it is opened, and with no border: for a bordered list of such cards. */
  folded?: boolean;
  children: ReactNode;
}

function FoldedCard({ title, id, aside, flush, children }: CardProps): ReactNode {
  return (
    <details id={id} className="min-w-0 [&[open]>summary>svg]:rotate-90">
      <summary className="hover:bg-sunken flex min-h-8 list-none items-center gap-1 px-4 text-[13px] font-medium -outline-offset-2">
        <ChevronRight className="text-muted size-3.5" />
        {title}
      </summary>
      {aside && <div className="text-muted flex flex-wrap justify-end gap-2 px-4">{aside}</div>}
      <div className={flush ? undefined : 'flex flex-col gap-4 px-4 pt-2 pb-4'}>{children}</div>
    </details>
  );
}

export function Card(props: CardProps): ReactNode {
  const { title, id, aside, flush, folded, children } = props;
  if (folded) return <FoldedCard {...props} />;
  return (
    <section id={id} className="bg-surface min-w-0 rounded-lg border">
      {title && (
        <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-1 border-b px-4 py-1.5">
          <h2 className="font-semibold">{title}</h2>
          {aside && <div className="text-muted flex flex-wrap items-center gap-2">{aside}</div>}
        </div>
      )}
      <div className={flush ? undefined : 'flex flex-col gap-4 p-4'}>{children}</div>
    </section>
  );
}

/** Keeps a side column in view while the main one scrolls. */
export const PINNED = 'lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto';

interface ColumnsProps {
  side: ReactNode;
  pinned?: boolean;
  children: ReactNode;
}

/** A main column and a narrower one, which stack on a phone. */
export function Columns({ side, pinned, children }: ColumnsProps): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="flex flex-col gap-4">{children}</div>
      <div className={`flex flex-col gap-4 ${pinned ? PINNED : ''}`}>{side}</div>
    </div>
  );
}

interface DisclosureProps {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}

export function Disclosure({ summary, open, children }: DisclosureProps): ReactNode {
  return (
    <details open={open} className="[&[open]>summary>svg]:rotate-90">
      <summary className="text-muted hover:text-ink flex min-h-6 w-fit list-none items-center gap-1 text-[13px] font-medium">
        <ChevronRight className="size-3.5" />
        {summary}
      </summary>
      <div className="mt-2 flex flex-col gap-3">{children}</div>
    </details>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1 px-4 py-10 text-center">
      <Icon className="text-muted mb-1 size-6" />
      <p className="font-semibold">{title}</p>
      <p className="text-muted max-w-md text-balance">{children}</p>
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <p role="status" className="text-muted flex items-center justify-center gap-2 py-12">
      <LoaderCircle className="animate-spin" />
      {children}
    </p>
  );
}
