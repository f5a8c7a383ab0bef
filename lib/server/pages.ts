// What every page does before it renders. Layouts are not run on each navigation, so pages check.
import { headers } from 'next/headers';
import { notFound, redirect } from 'next/navigation';
import { cache } from 'react';
import type { User } from '@/lib/contract/accounts';
import { pageQuerySchema, type PageQuery } from '@/lib/contract/common';
import { currentUser } from './accounts/sessions';
import { db } from './db/client';
import { Refusal } from './errors';
import { canView, isSignedIn, type Permission } from './permissions';
import { PAGE_HEADER } from './settings';

type SearchParams = Record<string, string | string[] | undefined>;

export interface RouteProps<Param extends string = never> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<SearchParams>;
}

export const signedInUser = cache(async (): Promise<User | null> => currentUser(await headers()));

/** To someone who may not see a cluster, it does not exist. */
export async function authorise(allowed: Permission, clusterId?: string): Promise<User> {
  const user = await signedInUser();
  if (!user) {
    const next = (await headers()).get(PAGE_HEADER) ?? '/';
    redirect(`/sign-in?${new URLSearchParams({ next })}`);
  }
  if (clusterId !== undefined && !canView(user, clusterId)) notFound();
  if (!allowed(user, clusterId)) redirect('/forbidden');
  return user;
}

/** What names a change. A page's title and its body both ask, and one query answers. */
export const changeHeading = cache(async (id: string) => {
  const select = { number: true, cluster: { select: { id: true, name: true } } };
  return (await db().change.findUnique({ where: { id }, select })) ?? notFound();
});

export async function authoriseChange(allowed: Permission, changeId: string): Promise<User> {
  await authorise(isSignedIn);
  return authorise(allowed, (await changeHeading(changeId)).cluster.id);
}

export async function orNotFound<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Refusal && ['not-found', 'bad-request'].includes(error.code)) notFound();
    throw error;
  }
}

/** The `id` in the page's address. */
export async function idParam({ params }: Pick<RouteProps<'id'>, 'params'>): Promise<string> {
  const { id } = await params;
  return /^[\w-]+$/.test(id) ? id : notFound();
}

export async function searchParam(
  { searchParams }: Pick<RouteProps, 'searchParams'>,
  name: string,
): Promise<string | undefined> {
  const value = [(await searchParams)[name]].flat()[0] || undefined;
  // Postgres refuses a NUL, so nothing stored has one.
  return value?.includes('\0') ? notFound() : value;
}

export async function pageQuery(props: Pick<RouteProps, 'searchParams'>): Promise<PageQuery> {
  const cursor = await searchParam(props, 'cursor');
  return pageQuerySchema.safeParse({ cursor }).data ?? notFound();
}
