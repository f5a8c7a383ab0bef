import * as z from 'zod';
import { releaseSchema } from '@/lib/contract/clusters';
import { progressSchema } from '@/lib/contract/progress';
import { searchQuerySchema, searchResultSchema } from '@/lib/contract/search';
import { severitySchema } from '@/lib/core/model';
import { canView, isSignedIn } from '../../permissions';
import { listReleases, listRules } from '../../reference';
import { search } from '../../search';
import { progressFor } from '../../worker/progress';
import { openApiDocument } from '../openapi';
import { route, type Route } from '../route';
import { ACCOUNT_ROUTES } from './accounts';
import { AUDIT_ROUTES } from './audit';
import { BUNDLE_ROUTES } from './bundles';
import { CHANGE_ROUTES } from './changes';
import { CLUSTER_ROUTES } from './clusters';
import { EVIDENCE_ROUTES } from './evidence';
import { REPOSITORY_ROUTES } from './repository';
import { REVIEW_ROUTES } from './review';
import { RUN_ROUTES } from './runs';
import { SESSION_ROUTES } from './sessions';
import { TOKEN_ROUTES } from './tokens';
import { WEBHOOK_ROUTES } from './webhooks';

const ruleSchema = z.object({
  id: z.string(),
  title: z.string(),
  severity: severitySchema,
  firesWhen: z.string(),
  why: z.string(),
  fix: z.string(),
  upstream: z.array(z.string()).optional(),
});

export const ROUTES: Route[] = [
  ...SESSION_ROUTES,
  ...ACCOUNT_ROUTES,
  ...AUDIT_ROUTES,
  ...WEBHOOK_ROUTES,
  ...TOKEN_ROUTES,
  ...CLUSTER_ROUTES,
  ...EVIDENCE_ROUTES,
  ...CHANGE_ROUTES,
  ...REPOSITORY_ROUTES,
  ...REVIEW_ROUTES,
  ...RUN_ROUTES,
  ...BUNDLE_ROUTES,
  route('GET', '/search', {
    summary: 'The first few clusters and changes that match a name, a title or a number.',
    access: canView,
    query: searchQuerySchema,
    reply: searchResultSchema,
    handle: ({ user, query }) => search(user, query.q),
  }),
  route('GET', '/progress', {
    summary: 'How far the imports of this session or token have got.',
    access: isSignedIn,
    reply: progressSchema,
    handle: ({ request }) => ({ stages: progressFor(request) }),
  }),
  route('GET', '/releases', {
    summary: 'The Kubespray tags that Quorate knows, newest first.',
    access: isSignedIn,
    reply: z.object({ releases: z.array(releaseSchema) }),
    handle: () => ({ releases: listReleases() }),
  }),
  route('GET', '/rules', {
    summary: 'Every rule, with its explanation.',
    access: isSignedIn,
    reply: z.object({ rules: z.array(ruleSchema) }),
    handle: () => ({ rules: listRules() }),
  }),
  route('GET', '/openapi.json', {
    summary: 'This description.',
    access: 'public',
    reply: z.record(z.string(), z.unknown()),
    handle: () => openApiDocument(ROUTES),
  }),
];
