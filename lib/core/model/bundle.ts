import * as z from 'zod';

/** The names inside a bundle. They are part of its format. */
export const BUNDLE_FILE = {
  readme: 'README.txt',
  manifest: 'bundle.json',
  plan: 'plan.json',
  edits: 'edits.json',
  markdown: 'runbook.md',
  html: 'runbook.html',
  runner: 'quorate.mjs',
  script: 'run.sh',
  checksums: 'SHA256SUMS',
  signature: 'SHA256SUMS.sig',
} as const;

/** The folder in which an unpacked bundle may carry the mirror that it names. */
export const CARRIED_MIRROR = 'mirror';

const count = z.int().nonnegative();
const literal = { secret: z.literal(true).optional() };

/** A stretch of an edited file. What the controller has already is copied, so it need not travel. */
export const pieceSchema = z.union([
  /** Bytes of a file as it was before this step, or before the first. */
  z.object({ from: z.enum(['before', 'start']), path: z.string(), offset: count, length: count }),
  z.object({ ...literal, text: z.string() }),
  z.object({ ...literal, base64: z.base64() }),
  /** A new secret that was left out. */
  z.object({ withheld: z.literal(true) }),
]);
export type Piece = z.infer<typeof pieceSchema>;

export const stepEditSchema = z.object({
  /** The inventory step's `id`. */
  id: z.string(),
  /** The hosts file's name after the step. */
  hostsFile: z.string(),
  write: z.array(z.object({ path: z.string(), pieces: z.array(pieceSchema) })),
  remove: z.array(z.string()),
});
export type StepEdit = z.infer<typeof stepEditSchema>;

/** The way back to the plan's own files, from others that a controller may hold at the start. */
const rewindSchema = stepEditSchema.extend({
  /** Of those files. */
  checksum: z.string().regex(/^sha256:[0-9a-f]{64}$/),
  /** They hold the plan's whole edit. Otherwise they differ only in comments or layout. */
  holdsEdit: z.boolean(),
});
export type Rewind = z.infer<typeof rewindSchema>;

/** The exact bytes behind a plan's patches, which are masked for reading. */
export const editsSchema = z.object({
  formatVersion: z.literal(1),
  start: z.object({
    hostsFile: z.string(),
    /** A file that holds a secret has no checksum here, as one would let the secret be guessed. */
    files: z.array(z.object({ path: z.string(), sha256: z.string().nullable() })),
  }),
  steps: z.array(stepEditSchema),
  rewinds: z.array(rewindSchema).optional(),
});
export type Edits = z.infer<typeof editsSchema>;

export const approvalSchema = z.object({
  changeId: z.string(),
  /** As people say it, such as CHG-12. */
  change: z.string(),
  cluster: z.string(),
  revision: z.int(),
  approvers: z.array(z.object({ name: z.string(), at: z.iso.datetime() })),
  secondPersonAtPointOfNoReturn: z.boolean(),
  exportedAt: z.iso.datetime(),
  exportedBy: z.string(),
  /** The signer's key as base64 DER. It shows damage, and proves nothing about who signed. */
  signerKey: z.base64(),
});
export type Approval = z.infer<typeof approvalSchema>;

export const manifestSchema = z.object({
  formatVersion: z.literal(1),
  digest: z.string(),
  /** Whether the plan writes a secret that the inventory lacks, and if so whether it is in here. */
  secrets: z.enum(['none', 'withheld', 'included']),
  /** The digest of the mirror that the plan's hosts are to download from. */
  mirror: z.string().optional(),
  /** Null in a draft. */
  approval: approvalSchema.nullable(),
});
export type Manifest = z.infer<typeof manifestSchema>;
