import {
  accountChangeSchema,
  accountSchema,
  invitationSchema,
  newUserSchema,
  passwordLinkSchema,
  userSchema,
} from '@/lib/contract/accounts';
import { pageOf, pageQuerySchema } from '@/lib/contract/common';
import { tokenSchema } from '@/lib/contract/tokens';
import { changeAccount } from '../../accounts/administration';
import { getAccount, listAccounts } from '../../accounts/directory';
import { invite, resetAccount } from '../../accounts/password-links';
import { listTokens } from '../../accounts/tokens';
import { createUser } from '../../accounts/users';
import { canManageUsers } from '../../permissions';
import { siteOrigin } from '../request';
import { route } from '../route';

export const ACCOUNT_ROUTES = [
  route('GET', '/users', {
    summary: 'List accounts.',
    access: canManageUsers,
    query: pageQuerySchema,
    reply: pageOf(accountSchema),
    handle: ({ query }) => listAccounts(query),
  }),
  route('POST', '/users', {
    summary: 'Create an account with a password.',
    access: canManageUsers,
    body: newUserSchema,
    reply: userSchema,
    status: 201,
    handle: ({ user, body }) => createUser(user, body),
  }),
  route('POST', '/invitations', {
    summary: 'Create an account, and a one-time link with which its owner sets a password.',
    access: canManageUsers,
    body: invitationSchema,
    reply: passwordLinkSchema,
    status: 201,
    handle: ({ user, body, request }) => invite(user, body, siteOrigin(request)),
  }),
  route('GET', '/users/{id}', {
    summary: 'An account, with its roles.',
    access: canManageUsers,
    reply: accountSchema,
    handle: ({ params }) => getAccount(params.id),
  }),
  route('PATCH', '/users/{id}', {
    summary: "Change an account's roles, or deactivate or reactivate it.",
    access: canManageUsers,
    body: accountChangeSchema,
    reply: accountSchema,
    handle: ({ user, params, body }) => changeAccount(user, params.id, body),
  }),
  route('POST', '/users/{id}/reset', {
    summary: "End an account's password and sessions, and make a new one-time link.",
    access: canManageUsers,
    reply: passwordLinkSchema,
    handle: ({ user, params, request }) => resetAccount(user, params.id, siteOrigin(request)),
  }),
  route('GET', '/users/{id}/tokens', {
    summary: "List an account's API tokens, newest first.",
    access: canManageUsers,
    query: pageQuerySchema,
    reply: pageOf(tokenSchema),
    handle: async ({ params, query }) => listTokens((await getAccount(params.id)).id, query),
  }),
];
