import { z } from 'zod';
import {
  DEMO_ROLES,
  auditEventSchema,
  newUserSchema,
  passwordChangeSchema,
  setupSchema,
  signInSchema,
  userRoleSchema,
  userSchema,
  type Credentials,
  type User,
} from '@/lib/contract/accounts';
import { okSchema, pageOf, pageQuerySchema } from '@/lib/contract/common';
import { changePassword, signIn, signOut } from '../../accounts/sessions';
import { createUser, listUsers, setRole } from '../../accounts/users';
import { listAuditEvents } from '../../audit';
import { demoCredentials } from '../../demo/accounts';
import { canManageUsers, canReadAudit, canView } from '../../permissions';
import { route } from '../route';

async function startSession(
  credentials: Credentials,
  setCookies: (headers: Headers) => void,
): Promise<User> {
  const { user, headers } = await signIn(credentials);
  setCookies(headers);
  return user;
}

export const ACCOUNT_ROUTES = [
  route('POST', '/setup', {
    summary: 'Create the first account, an admin, and sign in. Works once.',
    access: 'public',
    body: setupSchema,
    reply: userSchema,
    status: 201,
    async handle({ body, setCookies }) {
      await createUser(null, { ...body, role: 'admin' });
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
    summary: 'The account that is signed in.',
    access: canView,
    reply: userSchema,
    handle: ({ user }) => user,
  }),
  route('DELETE', '/session', {
    summary: 'Sign out.',
    access: canView,
    reply: okSchema,
    async handle({ request, setCookies }) {
      setCookies(await signOut(request.headers));
      return { ok: true as const };
    },
  }),
  route('PUT', '/session/password', {
    summary: 'Change your own password. Your other sessions end.',
    access: canView,
    body: passwordChangeSchema,
    reply: userSchema,
    async handle({ user, body, setCookies }) {
      await changePassword(user, body);
      return startSession({ email: user.email, password: body.newPassword }, setCookies);
    },
  }),
  route('GET', '/users', {
    summary: 'List accounts.',
    access: canManageUsers,
    query: pageQuerySchema,
    reply: pageOf(userSchema),
    handle: ({ query }) => listUsers(query),
  }),
  route('POST', '/users', {
    summary: 'Create an account.',
    access: canManageUsers,
    body: newUserSchema,
    reply: userSchema,
    status: 201,
    handle: ({ user, body }) => createUser(user, body),
  }),
  route('PATCH', '/users/{id}', {
    summary: "Change an account's role.",
    access: canManageUsers,
    body: z.strictObject({ role: userRoleSchema }),
    reply: userSchema,
    handle: ({ user, params, body }) => setRole(user, params.id, body.role),
  }),
  route('GET', '/audit-events', {
    summary: 'List the audit trail, newest first.',
    access: canReadAudit,
    query: pageQuerySchema,
    reply: pageOf(auditEventSchema),
    handle: ({ query }) => listAuditEvents({}, query),
  }),
];
