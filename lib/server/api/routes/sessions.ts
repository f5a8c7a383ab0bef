import * as z from 'zod';
import {
  DEMO_ROLES,
  linkHolderSchema,
  linkSecretSchema,
  linkUseSchema,
  passwordChangeSchema,
  setupSchema,
  signInSchema,
  userSchema,
  type Credentials,
  type User,
} from '@/lib/contract/accounts';
import { okSchema } from '@/lib/contract/common';
import { beginSignOn, finishSignOn } from '../../accounts/oidc';
import { linkHolder, redeemLink } from '../../accounts/password-links';
import { changePassword, signIn, signOut } from '../../accounts/sessions';
import { createFirstAdmin } from '../../accounts/setup';
import { demoCredentials } from '../../demo/accounts';
import { canManageOwnAccount, isSignedIn } from '../../permissions';
import { siteOrigin } from '../request';
import { route } from '../route';

async function startSession(
  credentials: Credentials,
  setCookies: (headers: Headers) => void,
): Promise<User> {
  const { user, headers } = await signIn(credentials);
  setCookies(headers);
  return user;
}

export const SESSION_ROUTES = [
  route('POST', '/setup', {
    summary: 'Create the first account, an admin, and sign in. Works once.',
    access: 'public',
    body: setupSchema,
    reply: userSchema,
    status: 201,
    async handle({ body, setCookies }) {
      await createFirstAdmin(body);
      return startSession({ email: body.email, password: body.password }, setCookies);
    },
  }),
  route('POST', '/session', {
    summary: 'Sign in. The reply sets the session cookie.',
    access: 'public',
    body: signInSchema,
    reply: userSchema,
    handle: ({ body, setCookies }) => startSession(body, setCookies),
  }),
  route('POST', '/session/demo', {
    summary: 'Sign in with no password, in the demo only.',
    access: 'public',
    body: z.strictObject({ role: z.enum(DEMO_ROLES) }),
    reply: userSchema,
    handle: ({ body, setCookies }) => startSession(demoCredentials(body.role), setCookies),
  }),
  route('GET', '/session', {
    summary: 'The account that is signed in, or that the token belongs to.',
    access: isSignedIn,
    reply: userSchema,
    handle: ({ user }) => user,
  }),
  route('DELETE', '/session', {
    summary: 'Sign out.',
    access: canManageOwnAccount,
    reply: okSchema,
    async handle({ request, setCookies }) {
      setCookies(await signOut(request.headers));
      return { ok: true as const };
    },
  }),
  route('PUT', '/session/password', {
    summary: 'Change your own password. Your other sessions end.',
    access: canManageOwnAccount,
    body: passwordChangeSchema,
    reply: userSchema,
    async handle({ user, body, setCookies }) {
      await changePassword(user, body);
      return startSession({ email: user.email, password: body.newPassword }, setCookies);
    },
  }),
  route('POST', '/password-links/holder', {
    summary: 'Whose invitation or reset link this is. `secret` is the part after the #.',
    access: 'public',
    body: linkSecretSchema,
    reply: linkHolderSchema,
    handle: ({ body }) => linkHolder(body.secret),
  }),
  route('POST', '/password-links/redemption', {
    summary: 'Set a password with an invitation or reset link, and sign in. Works once.',
    access: 'public',
    body: linkUseSchema,
    reply: userSchema,
    async handle({ body: { secret, password }, setCookies }) {
      return startSession({ email: await redeemLink(secret, password), password }, setCookies);
    },
  }),
  route('GET', '/session/oidc', {
    summary: 'Send the browser to the identity provider.',
    access: 'public',
    query: z.object({ next: z.string().max(2000).default('/') }),
    status: 303,
    async handle({ query, request, setCookies }) {
      const { location, headers } = await beginSignOn(siteOrigin(request), query.next);
      setCookies(headers);
      return { location };
    },
  }),
  route('GET', '/session/oidc/callback', {
    summary: 'Where the identity provider sends the browser back.',
    access: 'public',
    query: z.object({ state: z.string().optional(), code: z.string().optional() }),
    status: 303,
    async handle({ query, request, setCookies }) {
      const { location, headers } = await finishSignOn(request.headers, query);
      setCookies(headers);
      return { location };
    },
  }),
];
