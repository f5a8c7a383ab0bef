import { generateKeyPairSync, sign } from 'node:crypto';

/** A dashboard's key: `signed` goes into a bundle's request, and `pem` to the site. */
export function newSigner(approval = {}) {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  return {
    pem: publicKey.export({ type: 'spki', format: 'pem' }),
    signed: {
      sign: (bytes) => sign(null, bytes, privateKey),
      approval: {
        changeId: '00000000-0000-4000-8000-000000000000',
        change: 'CHG-1',
        cluster: 'prod',
        revision: 1,
        approvers: [{ name: 'Reviewer', at: '2026-01-01T00:00:00Z' }],
        secondPersonAtPointOfNoReturn: false,
        exportedAt: '2026-01-01T00:00:00Z',
        exportedBy: 'Author',
        signerKey: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
        ...approval,
      },
    },
  };
}
