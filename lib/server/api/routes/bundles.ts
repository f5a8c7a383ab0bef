import { bundleQuerySchema } from '@/lib/contract/bundles';
import { exportBundle } from '../../bundles/export';
import { publicKey } from '../../bundles/signing-key';
import { canRun, isSignedIn } from '../../permissions';
import { route } from '../route';

export const BUNDLE_ROUTES = [
  route('GET', '/changes/{id}/bundle', {
    summary: 'The approved plan as one signed file, with a runner, for an air gap. Audited.',
    access: canRun,
    query: bundleQuerySchema,
    produces: ['application/gzip'],
    handle: ({ user, params, query }) => exportBundle(user, params.id, query),
  }),
  route('GET', '/bundle-key', {
    summary: 'The Ed25519 public key with which this dashboard signs bundles.',
    access: isSignedIn,
    produces: ['application/x-pem-file'],
    handle: () => ({
      name: 'quorate-bundle-key.pem',
      type: 'application/x-pem-file',
      content: publicKey().export({ type: 'spki', format: 'pem' }),
    }),
  }),
];
