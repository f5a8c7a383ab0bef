import { z } from 'zod';
import { releaseSchema } from '@/lib/contract/clusters';
import { severitySchema } from '@/lib/core/model/finding';
import { canView } from '../../permissions';
import { listReleases, listRules } from '../../reference';
import { openApiDocument } from '../openapi';
import { route, type Route } from '../route';
import { ACCOUNT_ROUTES } from './accounts';
import { BUNDLE_ROUTES } from './bundles';
import { CHANGE_ROUTES } from './changes';
import { CLUSTER_ROUTES } from './clusters';
import { EVIDENCE_ROUTES } from './evidence';
import { REVIEW_ROUTES } from './review';
import { RUN_ROUTES } from './runs';
import { TOKEN_ROUTES } from './tokens';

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
  ...ACCOUNT_ROUTES,
  ...TOKEN_ROUTES,
  ...CLUSTER_ROUTES,
  ...EVIDENCE_ROUTES,
  ...CHANGE_ROUTES,
  ...REVIEW_ROUTES,
  ...RUN_ROUTES,
  ...BUNDLE_ROUTES,
  route('GET', '/releases', {
    summary: 'The Kubespray tags that Quorate knows, newest first.',
    access: canView,
    reply: z.object({ releases: z.array(releaseSchema) }),
    handle: () => ({ releases: listReleases() }),
  }),
  route('GET', '/rules', {
    summary: 'Every rule, with its explanation.',
    access: canView,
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
