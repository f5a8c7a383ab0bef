import { pageOf, pageQuerySchema } from '@/lib/contract/common';
import { createdTokenSchema, newTokenSchema, tokenSchema } from '@/lib/contract/tokens';
import { createToken, listTokens, revokeToken } from '../../accounts/tokens';
import { canManageOwnAccount } from '../../permissions';
import { route } from '../route';

export const TOKEN_ROUTES = [
  route('GET', '/tokens', {
    summary: 'List your API tokens, newest first.',
    access: canManageOwnAccount,
    query: pageQuerySchema,
    reply: pageOf(tokenSchema),
    handle: ({ user, query }) => listTokens(user.id, query),
  }),
  route('POST', '/tokens', {
    summary: 'Make an API token. This reply is the only one that holds it.',
    access: canManageOwnAccount,
    body: newTokenSchema,
    reply: createdTokenSchema,
    status: 201,
    handle: ({ user, body }) => createToken(user, body),
  }),
  route('DELETE', '/tokens/{id}', {
    summary: "Revoke a token of yours or, as an admin, anyone's.",
    access: canManageOwnAccount,
    reply: tokenSchema,
    handle: ({ user, params }) => revokeToken(user, params.id),
  }),
];
